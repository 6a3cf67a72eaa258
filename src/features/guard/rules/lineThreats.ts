// What a whole shell line could take, and what its author was after.
import type { ShellLine } from '../../../agents/agentEvents';
import { isRead, programName, type ShellCommand, UNREAD } from '../../../base/text/shell/command';
import { allOperands, parseArguments } from './arguments';
import { actsOnFiles, fileThreats } from './fileThreats';
import { type GitCall, gitCallOf } from './gitCall';
import { gitThreats } from './gitThreats';
import type { Surroundings, Sweep, Threat } from './threat';

export interface Intent {
  /** In the order in which they would run. */
  threats: Threat[];
  /** Its first commit. A message that cannot be read is absent. A plain one has no option that `remit commit` lacks. */
  commit?: { message?: string; isPlain: boolean };
  /** The arguments of its `git pull`, `merge` or `rebase`. */
  update?: string[];
}

const LOOKED_BACK = 8;
const OWN_OPTIONS =
  '--amend --fixup --squash -s --signoff --author --date --trailer -C -S --gpg-sign -n --no-verify'.split(' ');

export function intentOf({ commands, cwd }: ShellLine, around: Surroundings): Intent {
  const intent: Intent = { threats: [] };
  const newRepositories: string[] = [];
  let [hasCommitted, hasFetched] = [false, false];
  for (const [index, given] of commands.entries()) {
    const isExclusive = given.program === 'remit' && given.args.includes('exclusive');
    const command = withMatches(isExclusive ? innerCommand(given) : given, around);
    const call = gitCallOf(command, around);
    const onFiles = fileThreats(call?.subcommand === 'mv' ? asMove(command, call) : command, around);
    intent.threats.push(
      ...onFiles.filter((sweep) => !isFiltered(sweep, commands.slice(Math.max(0, index - LOOKED_BACK), index), around)),
    );
    if (command.program === 'remit') intent.threats.push(...remitThreats(command, cwd, around));
    if (command.program === 'gh' && command.args.slice(0, 2).join(' ') === 'pr checkout') {
      const folder = isRead(command.cwd) ? command.cwd : cwd;
      intent.threats.push({
        name: 'gh pr checkout',
        effect: 'switch',
        takes: 'all',
        folder,
        paths: [around.rootOf(folder)],
      });
    }
    if (call && !newRepositories.some((root) => isAtOrBelow(call.folder, root))) {
      // The tree is closed while an exclusive command runs, so what it stashes comes back unharmed.
      const isHarmless = ({ effect, name }: Threat) =>
        (effect === 'rewind' && hasCommitted) || (isExclusive && name.endsWith('--autostash'));
      intent.threats.push(...gitThreats(call, cwd, around).filter((threat) => !isHarmless(threat)));
      if (call.subcommand === 'commit')
        intent.commit ??= { message: messageOf(call, command), isPlain: !call.has(...OWN_OPTIONS) };
      if (/^(pull|merge|rebase)$/.test(call.subcommand) && call.args.every(isRead) && !call.has('--abort', '--skip'))
        intent.update ??= updateOf(call, hasFetched);
      hasFetched ||= call.subcommand === 'fetch';
    }
    if (call) newRepositories.push(...repositoryMadeBy(call, around));
    hasCommitted ||= call
      ? call.subcommand === 'commit'
      : command.program === 'remit' && command.args.includes('commit');
  }
  return intent;
}

/** A fetch, and then a merge or a rebase of a remote branch, are one pull. */
function updateOf({ subcommand, args, operands }: GitCall, hasFetched: boolean): string[] {
  const remoteBranch =
    hasFetched && subcommand !== 'pull' && operands.length === 1 ? /^([^/]+)\/(.+)/.exec(operands[0] ?? '') : undefined;
  if (!remoteBranch) return [subcommand, ...args];
  return [
    'pull',
    subcommand === 'rebase' ? '--rebase' : '--no-rebase',
    ...args.filter((arg) => arg.startsWith('-')),
    ...remoteBranch.slice(1),
  ];
}

function messageOf({ valuesOf }: GitCall, { input }: ShellCommand): string | undefined {
  const message = valuesOf('-F', '--file').includes('-') ? input : valuesOf('-m', '--message').join('\n\n');
  return message?.trim() && isRead(message) ? message.trim() : undefined;
}

/** As in `jq … a.json > tmp && mv tmp a.json`, which is a targeted edit. */
function isFiltered({ leaves, paths }: Sweep, earlier: readonly ShellCommand[], around: Surroundings): boolean {
  if (!leaves || !('copyOf' in leaves)) return false;
  const names = ({ cwd }: ShellCommand, words: readonly string[], file: string | undefined) =>
    words.some((word) => around.resolve(cwd, word) === file);
  const recent = earlier.filter(({ program }) => program !== 'git');
  return (
    recent.some((command) =>
      names(
        command,
        command.outputs.map(({ path }) => path),
        leaves.copyOf,
      ),
    ) && recent.some((command) => names(command, command.args, paths[0]))
  );
}

function innerCommand(command: ShellCommand): ShellCommand {
  const [name = '', ...args] = command.args.slice(command.args.indexOf('--') + 1);
  return { ...command, program: programName(name), args };
}

/** Only the commands that can be a threat cost a look at the disk. */
function withMatches(command: ShellCommand, around: Surroundings): ShellCommand {
  const { program, args, wildcards, cwd } = command;
  if (wildcards.length === 0 || !isRead(cwd) || (program !== 'git' && !actsOnFiles(program))) return command;
  return {
    ...command,
    args: args.flatMap((arg) => (wildcards.includes(arg) && isRead(arg) ? around.expand(cwd, arg) : arg)),
  };
}

/** Without `--force`, git moves nothing onto another file. */
const asMove = (command: ShellCommand, call: GitCall): ShellCommand =>
  call.has('-f', '--force')
    ? { ...command, program: 'mv', args: ['--', ...allOperands(call)], cwd: call.folder }
    : command;

const isAtOrBelow = (path: string, folder: string) =>
  path.startsWith(folder) && /^[\\/]?$/.test(path.charAt(folder.length));

/** Later commands of the line work there, although it lies inside this worktree and is no repository yet. */
function repositoryMadeBy(call: GitCall, around: Surroundings): string[] {
  const [first, second] = allOperands(call);
  const cloned = second ?? /([^\\/:]*?)(\.git)?\/?$/.exec(first ?? '')?.[1];
  const named = { init: first ?? '.', clone: cloned, worktree: first === 'add' ? second : undefined };
  const given = Object.entries(named).find(([subcommand]) => subcommand === call.subcommand)?.[1];
  const folder = given === undefined ? undefined : around.resolve(call.folder, given);
  return folder === undefined || (folder !== UNREAD && around.isFolder(folder) && around.rootOf(folder) === folder)
    ? []
    : [folder];
}

function remitThreats({ args, cwd }: ShellCommand, start: string, around: Surroundings): Threat[] {
  const { has, valuesOf, operands } = parseArguments(args, /^(-[Cm]|--(session|with|message|branch))$/);
  const [verb = '', ended] = operands;
  if (!['undo', 'commit', 'end'].includes(verb) || has('--dry-run', '-h', '--help')) return [];
  const sessions = [
    ...valuesOf('--session', verb === 'undo' ? '--with' : ''),
    ...(verb === 'end' && ended ? [ended] : []),
  ];
  const folder = around.resolve(cwd, valuesOf('-C')[0] ?? '.');
  return sessions.length > 0
    ? [{ name: `remit ${verb}`, effect: 'overrule', sessions, folder: isRead(folder) ? folder : start }]
    : [];
}
