// Runs the built command again and again in one process. Without Node's start in between, writers really collide.
import { createRequire } from 'node:module';

const { main } = createRequire(import.meta.url)(process.argv[2]);
let stdout = '';
process.stdout.write = (text) => Boolean((stdout += text));
for (const emitter of [process, process.stdout, process.stderr]) emitter.setMaxListeners(0);
process.on('message', async (args) => {
  stdout = '';
  await main([...args, '--json'], {});
  process.send({ code: process.exitCode, json: JSON.parse(stdout) });
});
process.send('ready');
