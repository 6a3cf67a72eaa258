import { AGENTS } from '../../agents/list';
import type { Cli } from './cli';

/** The other surfaces that the command can start. The entry point hands them in, since surfaces do not know each other. */
export interface Servers {
  serveHook(agent: string): Promise<void>;
  serveMcp(directory: string): Promise<void>;
}

/** The MCP tools that write. The server is a bundle of its own, so a test keeps this list true. */
export const WRITING_TOOLS = [
  'commit',
  'undo',
  'new_task',
  'claim',
  'amend',
  'resume',
  'propose',
  'decide',
  'deliver',
  'stop',
  'release',
  'next',
  'exclusive',
  'acknowledge',
];

/** The tool that does what a writing command does. */
export const toolFor = (command: string): string | undefined =>
  WRITING_TOOLS.find((tool) => tool.replace(/_task$/, '') === command);

export function addServers(cli: Cli, servers: Servers): void {
  cli
    .command('hook', "Answer one call of an agent's hook, read from standard input.", ['hook claude'])
    .argument('<agent>', AGENTS.join(', ').replace(/, (?=[^,]*$)/, ' or '))
    .action((agent) => {
      process.chdir(cli.directory);
      return servers.serveHook(agent);
    });

  cli
    .command('mcp', "Serve Remit's tools to an agent, over standard input and output.", ['mcp'])
    .action(() => servers.serveMcp(cli.directory));
}
