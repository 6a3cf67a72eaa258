import { readBytes } from '../../base/files/files';
import { hashFiles } from '../../base/files/hashes';
import { locate, type Location } from '../../base/git/location';
import { readStatus } from '../../base/git/status';
import { mainRootOf } from '../../base/git/worktrees';
import { claimHere, type Context } from '../../core/context';
import { termChanges } from '../../core/contracts/rules/terms';
import { about, stillHeld } from '../../core/ledger/rules/claim';
import { isClaimable, unclassified } from '../../core/ownership/rules/preflight';
import { contractOf, readSnapshot } from '../../core/snapshot';
import { copyInputs } from '../drift/store/inputCopies';
import { hashInputs } from '../drift/store/inputs';
import { latestSightings } from '../edits/rules/edits';
import { readBaseline, writeBaseline } from '../edits/store/baselines';
import { readSightings } from '../edits/store/sightings';
import { readTaskLines } from '../journal/taskLines';
import { type ClaimOutcome, type DirtyAnswer, keptOf, leaveOut, newlyCovered, upToDate } from './claim';
import { withWiderContract } from './contracts';
import { recordGrant } from './grant';
import { restoreContract } from './lostContract';
import { copyFiles } from './move';
import { tasksWithLinesIn } from './openFiles';
import { missingContract, preflightTerms, slipIn } from './preflight';

/** Takes the contract's present terms through preflight and into the claim. The base stays. */
export async function amendClaim(asked: Context, dirty?: DirtyAnswer): Promise<ClaimOutcome> {
  const context = await withContract(await upToDate(asked));
  const { snapshot } = context;
  const { location } = snapshot;
  const claim = claimHere(context);
  const terms = contractOf(snapshot, claim.task)?.terms;
  if (!terms) return missingContract(snapshot, claim.task);
  let outcome = preflightTerms(snapshot, terms);
  if (!isClaimable(outcome)) return outcome;

  // What the task itself wrote in its new paths is its own, with no need to ask.
  const baseline = readBaseline(location, claim.id);
  const writes = latestSightings(readSightings(location, claim.work));
  const wroteIt = (path: string) =>
    snapshot.worktreeClaim
      ? !baseline.some((file) => file.path === path)
      : writes.get(path)?.some(({ task }) => task === claim.task);
  const status = await readStatus(location);
  const covered = newlyCovered(snapshot, status, terms, claim.terms);
  const entangled = await tasksWithLinesIn(snapshot, claim.task, covered, status.head);
  if (entangled) return entangled;
  const tree = { location, head: status.head, declared: new Set<string>() };
  const lines = await readTaskLines(claim, tree, snapshot.worktreeClaim ? [] : covered);
  const dirtyFiles = covered.filter((path) => !wroteIt(path) || lines.some((file) => file.path === path && file.entry));
  if (dirtyFiles.length > 0 && !dirty) return { ...unclassified(dirtyFiles), dirtyFiles };
  const kept = keptOf(dirtyFiles, dirty);
  const avoided = dirtyFiles.filter((path) => !kept.includes(path));

  // An input keeps the hash that it had, so that amending hides no drift.
  const oldPatterns = claim.terms.inputs.map(({ path }) => path);
  const newPatterns = terms.inputs.map(({ path }) => path);
  const inputs = [
    ...claim.inputs.filter(({ path }) => snapshot.ownership.covers(newPatterns, path)),
    ...(await hashInputs(location, terms.inputs)).filter(({ path }) => !snapshot.ownership.covers(oldPatterns, path)),
  ];

  const state = await recordGrant(context, 'remit amend', terms, (latest) => {
    const current = stillHeld(latest, claim);
    const changes = termChanges(current.terms, terms);
    outcome = preflightTerms(
      snapshot,
      terms,
      latest.claims.filter(({ task }) => !snapshot.isDone(task)),
    );
    if (!isClaimable(outcome) || changes.length === 0) return undefined;
    const stillAvoided = current.avoided.filter((path) => snapshot.ownership.covers(terms.exclusivePaths, path));
    return { type: 'amended', ...about(claim), terms, inputs, changes, avoided: [...stillAvoided, ...avoided] };
  });
  if (!isClaimable(outcome)) return outcome;
  writeBaseline(location, claim.id, [
    ...baseline.filter(({ path }) => !dirtyFiles.includes(path)),
    ...(await hashFiles(location.root, avoided)),
  ]);
  const amended = stillHeld(state, claim);
  copyInputs(location, amended);
  return { ...outcome, claim: amended };
}

/** Adds patterns to the claim's contract and amends the claim. A refusal leaves the file as it was. */
export async function widenClaim(
  asked: Context,
  patterns: readonly string[],
  dirty?: DirtyAnswer,
): Promise<ClaimOutcome> {
  const context = await withContract(asked);
  const { snapshot } = context;
  const claim = claimHere(context);
  const contract = contractOf(snapshot, claim.task);
  if (!contract) return missingContract(snapshot, claim.task);
  const before = readBytes(`${snapshot.location.root}/${contract.file}`);
  const outcome = await withWiderContract(context, contract, patterns, (wider) => amendClaim(wider, dirty));
  if (outcome.claim && before) await updateOriginal(snapshot.location, contract.file, before);
  return outcome;
}

/** A task's worktree has a copy of an uncommitted contract. An original that stayed behind would block the landing. */
async function updateOriginal(location: Location, file: string, before: Buffer): Promise<void> {
  const root = mainRootOf(location);
  if (root === undefined || root === location.root || !readBytes(`${root}/${file}`)?.equals(before)) return;
  const main = locate(root, location.trusted);
  if ((await readStatus(main)).dirty.some(({ path }) => path === file)) copyFiles(location, main, [file]);
}

/** The context once a missing contract has been written again. */
async function withContract(context: Context): Promise<Context> {
  const { snapshot } = context;
  const claim = claimHere(context);
  const file = slipIn(snapshot, claim.task) ? undefined : restoreContract(snapshot, claim);
  if (file === undefined) return context;
  leaveOut(snapshot.location, claim.id, await hashFiles(snapshot.location.root, [file]));
  return { ...context, snapshot: await readSnapshot(snapshot.location) };
}
