// What a refused agent has of its own, which decides its way out.
import path from 'node:path';
import { isMarked, refOf } from '../../base/git/branches';
import { resolveCommit } from '../../base/git/history';
import type { Location } from '../../base/git/location';
import type { WorktreeStatus } from '../../base/git/status';
import { unmergedPaths } from '../../base/git/unlisted';
import { exists } from '../../core/paths';
import { requireSafeState } from '../../core/safeState';
import { filesOf } from '../journal/rules/selection';
import { mayHoldWork } from '../journal/store/logs';
import { keepMessage } from '../journal/store/messages';
import { readWork } from '../journal/work';
import { type Crowd, HookCall } from './hookCall';
import { filesInReach, runsIn } from './reach';
import type { Intent } from './rules/lineThreats';
import type { Objection } from './rules/objection';
import { isSweep, type Sweep, type Threat } from './rules/threat';
import { isShortMessage, type OwnWork } from './rules/wayOut';

const discards = ({ effect }: Threat) => effect === 'discard' || effect === 'stash';

export async function ownWork(agent: HookCall, objection: Objection, { threats, commit }: Intent): Promise<OwnWork> {
  const { location } = agent;
  const { threat, own: history = [], taken } = objection;
  const [crowd, status] = [await agent.crowd(), await agent.status()];
  // A subagent may have been sent to commit its parent's lines, but is not advised to undo them.
  const { sessions, files } = crowd
    ? await linesOfFamily(crowd, status, !discards(threat))
    : { sessions: [], files: [] };

  // The way out stands for the whole line. Where that commits none of the agent's files by name, it stands for all of them.
  const isAlike = (sweep: Sweep) =>
    discards(threat) ? discards(sweep) : sweep.effect === 'stage' || sweep.effect === 'commit';
  const alike = threats.filter(isSweep).filter((sweep) => isAlike(sweep) && runsIn(location, sweep));
  const aimed = new Set(alike.flatMap((sweep) => filesInReach(location, sweep, status)));
  const named = files.filter((file) => aimed.has(file.path));
  const reached = named.length > 0 || discards(threat) ? named : files;

  const conflicts = await requireSafeState(location).then(
    () => undefined,
    () => unmergedPaths(location),
  );
  const longMessage = commit?.message !== undefined && !isShortMessage(commit.message) ? commit.message : undefined;
  return {
    sessions,
    files,
    reached,
    isStaged:
      alike.some(({ takes }) => takes === 'staged' || takes === 'unstaged') &&
      reached.some((file) => status.staged.has(file.path)),
    conflicts: conflicts?.filter((file) => !taken.includes(file)),
    history,
    messageFile: crowd && longMessage && keepMessage(crowd.journal, crowd.own, longMessage),
    ...(await placeOfBranch(location, isSweep(threat) ? threat.branch : undefined, commit !== undefined)),
  };
}

/** The lines of the agent and its subagents, or `orParent` those of its parent where it has none. */
async function linesOfFamily({ journal, sessions: all, own }: Crowd, status: WorktreeStatus, orParent: boolean) {
  const parent = orParent ? all.find(({ id }) => id === own)?.parent : undefined;
  const family = [own, ...all.flatMap((session) => (session.parent === own ? session.id : []))];
  const isWanted = (id: string) => family.includes(id) || id === parent;
  const paths = status.dirty.flatMap((change) => (mayHoldWork(journal, change.path, isWanted) ? change.path : []));
  const { files } = await readWork(journal, paths.sort(), status);
  const writers = family.filter((id) => filesOf(files, [id]).length > 0);
  const sessions = writers.length > 0 || parent === undefined ? writers : [parent];
  return { sessions, files: filesOf(files, sessions) };
}

async function placeOfBranch(
  location: Location,
  branch: Sweep['branch'],
  commits: boolean,
): Promise<Pick<OwnWork, 'spareFolder' | 'startsHere'>> {
  const head = branch && (await resolveCommit(location, 'HEAD'));
  if (!branch || !head) return { spareFolder: '', startsHere: false };
  const folders = Array.from({ length: 99 }, (_, n) => `../${path.basename(location.root)}-${n + 2}`);
  const isFree = branch.isNew && (await resolveCommit(location, refOf(branch.name))) === undefined;
  return {
    spareFolder: folders.find((folder) => !exists(location, folder)) ?? '',
    startsHere: isFree
      ? (await resolveCommit(location, branch.base ?? 'HEAD')) === head
      : commits && isMarked(location, branch.name),
  };
}
