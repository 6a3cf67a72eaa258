import type { Cli } from './cli';

/** The other surfaces that the command can start. The entry point hands them in, since surfaces do not know each other. */
export interface Servers {
  serveHook(agent: string): Promise<void>;
  serveMcp(directory: string): Promise<void>;
}

export function addServers(cli: Cli, servers: Servers): void {
  cli
    .command('hook', "Answer one call of an agent's hook, read from standard input.", ['hook claude'])
    .argument('<agent>', 'claude, codex, gemini, cursor or copilot')
    .action((agent) => {
      process.chdir(cli.directory);
      return servers.serveHook(agent);
    });

  cli
    .command('mcp', "Serve Remit's tools to an agent, over standard input and output.", ['mcp'])
    .action(() => servers.serveMcp(cli.directory));
}
