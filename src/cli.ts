#!/usr/bin/env node
// A hook runs before every edit that an agent makes, so each of these is a bundle of its own and only one is loaded.
const [command, agent = ''] = process.argv.slice(2);

if (command === 'hook' && !agent.startsWith('-')) {
  void import('./agents/hook/main').then(({ runHook }) => runHook(agent));
} else {
  const serveMcp = async (directory: string) => (await import('./agents/mcp/main')).runMcp(directory);
  const serveHook = async (name: string) => (await import('./agents/hook/main')).runHook(name);
  void import('./cli/main').then(({ main }) => main(process.argv.slice(2), { serveMcp, serveHook }));
}
