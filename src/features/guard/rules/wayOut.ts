// The command that does what a refused one was after, for the agent's own work alone. It works as printed.
import { foldersAbove } from '../../../base/paths/folders';
import type { Dialect } from '../../../base/text/shell/command';
import { operands, option, shellWord, some } from '../../../base/text/text';
import { certainlyBy } from '../../journal/rules/changes';
import { entangled, isUnsure, needsPerson, type WovenFile } from '../../journal/rules/selection';
import { strokesOf } from '../../journal/rules/weave';
import type { Intent } from './lineThreats';
import type { Sweep, Threat } from './threat';

export interface OwnWork {
  /** The agent's session, and then its subagents that have lines. */
  sessions: string[];
  /** All the files in which they have lines. */
  files: WovenFile[];
  /** Those that the refused command was aimed at. */
  reached: WovenFile[];
  /** Git is in the middle of something, where Remit neither commits nor undoes. */
  isHalfway: boolean;
  /** Its own commits among those that would go, or the numbers of its own stash entries. */
  history: string[];
  /** A free folder for a new worktree, from the root. */
  spareFolder: string;
}

/** Ends in a command, whose paths are from the root. */
export function wayOut(threat: Threat, { message, update }: Intent, own: OwnWork, dialect: Dialect = 'posix'): string {
  const subject = message?.trim().split('\n')[0]?.slice(0, 100) ?? '';
  const word = shellWord(subject || 'MESSAGE');
  const described = `${subject.startsWith('-') ? '--message=' : '-m '}${dialect === 'posix' ? word : word.replaceAll("'\\''", "''")}`;
  if (own.isHalfway)
    return 'Git is in the middle of a merge or the like, so this is for the person to settle. ' + SEE_STATUS;
  switch (threat.effect) {
    case 'stash':
      if (update)
        return `To update the branch while all work is put aside and back, run: remit exclusive -- git ${[update[0] ?? '', '--autostash', ...update.slice(1).filter((arg) => !arg.endsWith('-autostash'))].map(shellWord).join(' ')}`;
      return undoOwn(own, 'To put your own lines aside, until "remit restore" brings them back');
    case 'discard':
      return undoOwn(own, 'To take out your own lines alone');
    case 'overwrite':
      return `Read the file again, and make a targeted edit. ${SEE_STATUS}`;
    case 'switch':
      return leaveBranch(threat, own, described);
    case 'rewind':
      if (threat.amends) return commitOwn(own, 'To commit your own lines on top', described);
      return own.history.length > 0 && threat.name.startsWith('git reset')
        ? `To take back your own commits alone, run: git revert --no-edit ${own.history.join(' ')}`
        : 'To see who committed what, run: git log --oneline --all -10';
    case 'unstash':
      return own.history[0] === undefined
        ? "No entry is this session's. To see them all, run: git stash list"
        : `To take your own entry, run: git stash ${/^(drop|clear)$/.test(threat.verb) ? 'drop' : 'pop'} ${own.history[0]}`;
    case 'overrule':
      return `That is for the person to run. ${SEE_STATUS}`;
    default:
      return commitOwn(own, 'To commit your own lines alone', described);
  }
}

const SEE_STATUS = 'To see whose lines are where, run: remit status';
const NO_LINES = `This session has no lines of its own there. ${SEE_STATUS}`;
const MOST_PATHS = 12;

const namesOf = ({ sessions: [first = '', ...rest] }: OwnWork) =>
  [option('--session', first), ...rest.map((name) => option('--with', name))].join(' ');

/** Names no path where that comes to the same, and else folders before files. */
function aimedAt({ files }: OwnWork, chosen: readonly WovenFile[], options: string): string {
  if (chosen.length === files.length) return options;
  const others = files.filter((file) => !chosen.includes(file));
  const widest = ({ path }: WovenFile) =>
    (chosen.length > 3 ? foldersAbove(path).toSorted((a, b) => a.length - b.length) : []).find(
      (folder) => !others.some((other) => other.path.startsWith(`${folder}/`)),
    ) ?? path;
  return operands([...new Set(chosen.map(widest))].slice(0, MOST_PATHS), options);
}

function undoOwn(own: OwnWork, purpose: string): string {
  const { reached, sessions } = own;
  const tied = entangled(reached, sessions, 'undo');
  const free = reached.filter(
    ({ path, weave }) => !tied.some((tie) => tie.path === path) && weave.flatMap(strokesOf).some(certainlyBy(sessions)),
  );
  if (free.length === 0)
    return reached.length === 0
      ? NO_LINES
      : `Remit cannot take your lines out alone, so edit them out. To see them, run: remit diff ${option('--session', sessions[0] ?? '')}`;
  const except =
    free.length < reached.length
      ? `, except in ${some(reached.filter((file) => !free.includes(file)).map(({ path }) => path))}`
      : '';
  return `${purpose}${except}, run: remit undo ${aimedAt(own, free, namesOf(own))}`;
}

function commitOwn(own: OwnWork, purpose: string, options: string): string {
  const { reached, sessions } = own;
  const tied = entangled(reached, sessions, 'commit');
  const free = reached.filter(({ path }) => !tied.some((tie) => tie.path === path));
  const unsure = free.filter(({ weave }) => isUnsure(weave, sessions));
  const session = option('--session', sessions[0] ?? '');
  if (unsure.length > 0 && !unsure.some(({ weave }) => needsPerson(weave, sessions)))
    return `"remit commit" takes your own lines alone, but some are only likely yours. If they are, first run: remit assign ${operands(
      unsure.slice(0, MOST_PATHS).map(({ path }) => path),
      session,
    )}`;
  const ready = free.filter((file) => !unsure.includes(file));
  if (reached.length === 0) return NO_LINES;
  if (ready.length === 0)
    return `Your lines build on uncommitted ones of ${some([...new Set(tied.map(({ other }) => other))]) || 'nobody known'}, which must be committed first. To see yours, run: remit diff ${session}`;
  const except =
    ready.length < reached.length
      ? `, except in ${some(reached.filter((file) => !ready.includes(file)).map(({ path }) => path))}, where they build on others'`
      : '';
  return `${purpose}${except}, run: remit commit ${aimedAt(own, ready, `${namesOf(own)} ${options}`)}`;
}

function leaveBranch({ branch }: Sweep, own: OwnWork, described: string): string {
  if (!branch) return `Another branch needs a worktree of its own. ${SEE_STATUS}`;
  const name = shellWord(branch.name);
  if (branch.isNew && own.reached.length > 0)
    return commitOwn(own, 'To commit your own lines to that branch', `--branch ${name} ${described}`);
  const later = branch.isNew ? `Work here, and commit with "remit commit --branch ${name}". ` : '';
  return `${later}To have that branch in a folder of its own, run: git worktree add ${shellWord(own.spareFolder)} ${branch.isNew ? '-b ' : ''}${name}`;
}
