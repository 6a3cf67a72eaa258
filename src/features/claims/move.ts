// A claim goes on in another worktree, under the same id.
import { RemitError } from '../../base/errors';
import { readBytes, replaceFile, statOf } from '../../base/files/files';
import { hashFiles } from '../../base/files/hashes';
import { currentBranch, findBranch } from '../../base/git/branches';
import { isAncestor, mergeBase } from '../../base/git/history';
import { ensureWorktreeId, locate, type Location } from '../../base/git/location';
import { changesSince, readStatus } from '../../base/git/status';
import { mainRootOf, worktreesOf } from '../../base/git/worktrees';
import { type Context, whereToGoOn } from '../../core/context';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { record } from '../../core/ledger/record';
import { about, type Claim, stillHeld } from '../../core/ledger/rules/claim';
import { requireSafeState } from '../../core/safeState';
import { contractOf, locationOf, readSnapshot } from '../../core/snapshot';
import { readEdits } from '../edits/edits';
import { writeBaseline } from '../edits/store/baselines';
import { noteBeforeClaim } from '../journal/forTasks';
import { keptOf, newlyCovered } from './claim';
import { changeContract, lackedPatterns } from './contracts';
import { startOfWork } from './earlierWork';
import { restoreContract } from './lostContract';
import { slipIn } from './preflight';
import { ignoreCopiedRules } from './store/contractCopies';

/** What a claim would leave behind in its worktree. Contracts and settings come along, and so are no work. */
export async function workIn(there: Location, claim: Claim): Promise<string[]> {
  const snapshot = await readSnapshot(there);
  const { own, unclassified } = await readEdits(snapshot, claim);
  return [...own, ...unclassified].map(({ path }) => path).filter((path) => path !== claim.contractFile);
}

/** The branch of a claim whose worktree is gone, and whether it has commits that `location` lacks. */
export async function branchLeftBy(location: Location, claim: Claim) {
  // Of a folder that was only deleted, git still knows which branch it was on in the end.
  const listed = [...worktreesOf(location)].find(({ id }) => id === claim.worktree);
  const last = (listed && (await currentBranch(location, listed.gitDir))) ?? claim.branch;
  if (last === undefined || last === claim.target) return undefined;
  const { name, commit } = await findBranch(location, last);
  if (commit === undefined) return undefined;
  return { name, commit, hasWork: commit !== claim.base && !(await isAncestor(location, commit, 'HEAD')) };
}

/**
 * Moves a claim to the worktree `to`, and makes it active. Uncommitted changes there are the task's in its paths with
 * `keep`, and everywhere with `all`. The rest are left out as at a claim.
 */
export async function moveClaim(
  context: Context,
  claim: Claim,
  to: Location,
  dirty: 'all' | 'keep' | 'avoid',
): Promise<Claim> {
  await requireSafeState(to, undefined, { whileMerging: true });
  const worktree = ensureWorktreeId(to);
  const brought = await bringRules(locationOf(context.snapshot, claim), to, claim);
  const [snapshot, status] = await Promise.all([readSnapshot(to), readStatus(to)]);
  const inPaths = newlyCovered(snapshot, status, claim.terms).filter((path) => !brought.includes(path));
  const all = status.dirty.map(({ path }) => path).filter((path) => !brought.includes(path));
  const kept = new Set(dirty === 'all' ? all : keptOf(inPaths, dirty));
  const leftOut = await hashFiles(
    to.root,
    status.dirty.map(({ path }) => path).filter((path) => !kept.has(path)),
  );
  const { base } = await startOfWork(snapshot, claim.terms, status, claim.target);
  const place = { worktree, branch: status.branch, base, avoided: inPaths.filter((path) => !kept.has(path)) };

  const state = await record(context, (latest) => {
    const current = stillHeld(latest, claim);
    if (current.worktree !== claim.worktree) return undefined;
    const hasNeighbours = latest.claims.some((other) => other !== current && other.worktree === worktree) || undefined;
    return { type: 'resumed', ...about(current), agent: context.caller.agent, to: { ...place, hasNeighbours } };
  });
  const moved = stillHeld(state, claim);
  if (moved.worktree !== worktree) throw new RemitError('refused', 'claimed_elsewhere', whereToGoOn(snapshot, moved));
  writeBaseline(to, claim.id, leftOut);
  noteBeforeClaim(
    to,
    leftOut.map(({ path }) => path).filter((path) => snapshot.ownership.isShared(path)),
  );
  return moved;
}

/** Gives `to` the claim's contract and the settings, without overwriting what has changed there. Gives those files. */
async function bringRules(left: Location | undefined, to: Location, claim: Claim): Promise<string[]> {
  const from = left ?? locate(mainRootOf(to) ?? to.root, to.trusted);
  const [source, here, there] = await Promise.all([readSnapshot(from), readStatus(to), readStatus(from)]);
  const fork = (await mergeBase(to, here.head, there.head)) ?? there.head;
  const [ours, theirs] = await Promise.all([changesSince(to, fork, here), changesSince(from, fork, there)]);
  const isNewer = (file: string) =>
    to.kind === 'linked' && theirs.some(({ path }) => path === file) && !ours.some(({ path }) => path === file);
  const files = [contractOf(source, claim.task)?.file ?? [], INTEGRATION_FILE]
    .flat()
    .filter((file) => isNewer(file) || !statOf(`${to.root}/${file}`));
  copyFiles(from, to, files);
  if (to.kind === 'linked') await ignoreCopiedRules(to);

  // The copy that an amendment changed may have gone with its worktree.
  const snapshot = await readSnapshot(to);
  const contract = contractOf(snapshot, claim.task);
  const addExclusivePaths = contract ? lackedPatterns(contract.terms, claim.terms.exclusivePaths) : [];
  if (contract && addExclusivePaths.length > 0) changeContract(snapshot, contract, { addExclusivePaths });
  if (!slipIn(snapshot, claim.task)) restoreContract(snapshot, claim);
  return files;
}

/** Brings files along as they are on disk, committed or not. */
export function copyFiles(from: Location, to: Location, files: readonly string[]): void {
  for (const file of files) {
    const [content, present] = [from, to].map(({ root }) => readBytes(`${root}/${file}`));
    if (content && !present?.equals(content)) replaceFile(`${to.root}/${file}`, content);
  }
}
