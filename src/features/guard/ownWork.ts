// What a refused agent has of its own, which decides its way out.
import path from 'node:path';
import { replaceFile } from '../../base/files/files';
import { isMarked, refOf } from '../../base/git/branches';
import { resolveCommit } from '../../base/git/history';
import type { Location } from '../../base/git/location';
import { unmergedPaths } from '../../base/git/unlisted';
import { exists } from '../../core/paths';
import { requireSafeState } from '../../core/safeState';
import type { Journal } from '../../core/sessions/store/journal';
import { filesOf } from '../journal/rules/selection';
import { mayHoldWork } from '../journal/rules/takings';
import { readFileLog } from '../journal/store/logs';
import { readWork } from '../journal/work';
import { HookCall } from './hookCall';
import { filesInReach, runsIn } from './reach';
import type { Intent } from './rules/lineThreats';
import type { Objection } from './rules/objection';
import { isSweep, type Sweep, type Threat } from './rules/threat';
import { isShortMessage, type OwnWork } from './rules/wayOut';

export async function ownWork(agent: HookCall, objection: Objection, { threats, commit }: Intent): Promise<OwnWork> {
  const { location } = agent;
  const { threat, own: history = [], taken } = objection;
  const [crowd, status] = [await agent.crowd(), await agent.status()];
  const discards = ({ effect }: Threat) => effect === 'discard' || effect === 'stash';

  // A subagent may have been sent to commit its parent's lines, but is not advised to undo them.
  const parent = discards(threat) ? undefined : crowd?.sessions.find(({ id }) => id === crowd.own)?.parent;
  const family = (crowd?.sessions ?? []).flatMap((session) =>
    [session.id, session.parent].includes(crowd?.own) || session.id === parent ? session.id : [],
  );
  const isOwn = (id: string | null) => id !== null && family.includes(id);
  const paths = status.dirty.flatMap((change) =>
    crowd && mayHoldWork(readFileLog(crowd.journal, change.path), isOwn) ? change.path : [],
  );
  const all = crowd ? (await readWork(crowd.journal, paths.sort(), status)).files : [];
  const writers = family.filter((id) => filesOf(all, [id]).length > 0);
  const sessions = writers.includes(crowd?.own ?? '')
    ? writers.filter((id) => id !== parent).sort((a, b) => Number(b === crowd?.own) - Number(a === crowd?.own))
    : writers;
  const files = filesOf(all, sessions);

  // The way out stands for the whole line. Where that commits none of the agent's files by name, it stands for all of them.
  const alike = threats
    .filter(isSweep)
    .filter(
      (sweep) =>
        (discards(threat) ? discards(sweep) : /^(stage|commit)$/.test(sweep.effect)) && runsIn(location, sweep),
    );
  const aimed = new Set(alike.flatMap((sweep) => filesInReach(location, sweep, status)));
  const reached = files.filter((file) => aimed.has(file.path));
  const isSafe = await requireSafeState(location).then(
    () => true,
    () => false,
  );
  const settled = isSafe
    ? undefined
    : [...new Set([...(await unmergedPaths(location)), ...reached.map((file) => file.path)])];
  const message = commit?.message;
  return {
    sessions,
    files,
    reached: reached.length > 0 || discards(threat) ? reached : files,
    halfway: settled?.filter((file) => !taken.includes(file)),
    history,
    messageFile:
      crowd && message !== undefined && !isShortMessage(message)
        ? agent.note(() => keepMessage(crowd.journal, crowd.own, message))
        : undefined,
    ...(await placeOfBranch(location, isSweep(threat) ? threat.branch : undefined, status.head, commit !== undefined)),
  };
}

/** Gives the file's path from the root. Each session has one. */
function keepMessage({ dir, location }: Journal, session: string, message: string): string {
  const file = path.join(dir, 'messages', session);
  replaceFile(file, `${message}\n`);
  return path.relative(location.root, file).replaceAll(path.sep, '/');
}

async function placeOfBranch(
  location: Location,
  branch: Sweep['branch'],
  head: string,
  commits: boolean,
): Promise<Pick<OwnWork, 'spareFolder' | 'startsHere'>> {
  if (!branch) return { spareFolder: '', startsHere: false };
  const folders = Array.from({ length: 99 }, (_, n) => `../${path.basename(location.root)}-${n + 2}`);
  const isFree = branch.isNew && (await resolveCommit(location, refOf(branch.name))) === undefined;
  return {
    spareFolder: folders.find((folder) => !exists(location, folder)) ?? '',
    startsHere: isFree
      ? (await resolveCommit(location, branch.base ?? 'HEAD')) === head
      : commits && isMarked(location, branch.name),
  };
}
