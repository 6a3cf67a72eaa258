#!/usr/bin/env node
// A hook runs before every edit that an agent makes, so each of these is a bundle of its own and only one is loaded.
import path from 'node:path';
import { withCompiled } from './base/processes/codeCache';

const [command, agent = ''] = process.argv.slice(2);

if (command === 'hook' && !agent.startsWith('-')) {
  // The answer is written by then, and an orderly end would only keep the agent waiting.
  void serveHook(agent).then(() => process.exit(0));
} else {
  const serveMcp = async (directory: string) => (await import('./hosts/mcp/main')).runMcp(directory);
  void withCompiled(path.join(__dirname, 'commands.js'), (commands) =>
    (commands as typeof import('./hosts/cli/main')).main(process.argv.slice(2), { serveMcp, serveHook }),
  );
}

function serveHook(name: string): Promise<void> {
  type Hook = typeof import('./hosts/hook/main');
  return withCompiled(path.join(__dirname, 'hook.js'), (hook) => (hook as Hook).runHook(name));
}
