// Writes test/fixtures/release1 from a built checkout of the first release:
//   npx tsx test/support/release1/record.ts PATH_TO_RELEASE_CHECKOUT
import fs from 'node:fs';
import path from 'node:path';

// The stores are written in 2020, so they are as stale on the day of their recording as on any later one.
const OLD_CLOCK = `const [now, shift] = [Date.now, ${Date.UTC(2020, 0) - Date.now()}];
globalThis.Date = class extends Date {
  constructor(...parts) { super(...(parts.length > 0 ? parts : [now() + shift])); }
  static now() { return now() + shift; }
};`;

async function record(checkout: string) {
  // The helpers read this as they load.
  process.env.REMIT_TEST_PROJECT = fs.realpathSync(checkout);
  const { FIXTURES, packed } = await import('./folders');
  const { scenarioFacts } = await import('./scenario');
  const { midWork, team, withoutGit } = await import('./stores');
  const { commandFacts, editorFacts, toolFacts } = await import('./surface');
  const save = (name: string, value: unknown) =>
    fs.writeFileSync(path.join(FIXTURES, `${name}.json`), `${JSON.stringify(value, null, 1)}\n`);

  fs.mkdirSync(FIXTURES, { recursive: true });
  save('surface', { commands: await commandFacts(), editor: editorFacts(), tools: await toolFacts() });
  save('scenario', scenarioFacts());

  process.env.NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(OLD_CLOCK)}`;
  for (const [name, make] of Object.entries({ midWork, withoutGit, team })) save(name, packed(make().root));
}

if (process.argv.length !== 3) throw new Error('Name a built checkout of the first release.');
void record(process.argv[2]);
