import { hashFiles } from '../../base/files/hashes';
import { readStatus } from '../../base/git/status';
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
import { type ClaimOutcome, type DirtyAnswer, keptOf, newlyCovered, upToDate } from './claim';
import { changeContract } from './contracts';
import { recordGrant } from './grant';
import { missingContract, preflightTerms } from './preflight';

/** Takes the contract's present terms through preflight and into the claim. The base stays. */
export async function amendClaim(asked: Context, dirty?: DirtyAnswer): Promise<ClaimOutcome> {
  const context = await upToDate(asked);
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
  const dirtyFiles = newlyCovered(snapshot, await readStatus(location), terms, claim.terms).filter(
    (path) => !wroteIt(path),
  );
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

/** Adds patterns to the claim's contract and amends the claim. The file stays as it is when preflight says no. */
export async function widenClaim(context: Context, patterns: string[]): Promise<ClaimOutcome> {
  const { snapshot } = context;
  const claim = claimHere(context);
  const contract = contractOf(snapshot, claim.task);
  if (!contract) return missingContract(snapshot, claim.task);
  const outcome = preflightTerms(snapshot, {
    ...contract.terms,
    exclusivePaths: [...contract.terms.exclusivePaths, ...patterns],
  });
  if (!isClaimable(outcome)) return outcome;
  changeContract(snapshot, contract, { addExclusivePaths: patterns });
  return amendClaim({ ...context, snapshot: await readSnapshot(snapshot.location) }, 'keep');
}
