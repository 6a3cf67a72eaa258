import { RemitError } from '../../base/errors';
import { hashFiles } from '../../base/files/hashes';
import type { FileDiff } from '../../base/git/patch';
import { some } from '../../base/text/text';
import { claimHere, type Context } from '../../core/context';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { judgeWritten } from '../../core/ownership/rules/verdict';
import { anyFailed, historyOf } from '../../core/packages/rules/contents';
import type { Artifact, DeliveryPackage } from '../../core/packages/rules/format';
import { requireSafeState } from '../../core/safeState';
import { readSnapshot } from '../../core/snapshot';
import { type DirtyAnswer, keptOf } from '../claims/claim';
import { readDrift } from '../drift/drift';
import { type ClaimEdits, readEdits } from '../edits/edits';
import { leftOutOfPackage } from '../edits/leftOut';
import { noteEdits } from '../edits/note';
import { readBaseline, writeBaseline } from '../edits/store/baselines';
import { assemblePackage, type PackageOptions, type PackagePlan } from './assemble';
import { leaveOutByproducts } from './byproducts';
import { clashesWith, type PackageClash } from './clashes';
import { readContents } from './contents';
import { redact } from './store/checks';
import { agreedChecks } from './verify';

export { PACKAGE_FILES, packageDir } from '../../core/packages/store/packages';

export interface DeliverOptions extends PackageOptions {
  /** Files or folders to leave out. */
  exclude?: readonly string[];
  /** For files that were avoided at the claim and have changed since. */
  dirty?: DirtyAnswer;
  /** Unattributed files that the owner declares part of the task. */
  include?: readonly string[];
}

export interface Delivered {
  delivery: DeliveryPackage;
  /** The folder that holds the package. */
  dir: string;
  claim: Claim;
  clashes: PackageClash[];
}

/** Runs the claim's checks on its edits and writes the package, which says so when a check failed. */
export async function deliver(asked: Context, options: DeliverOptions = {}): Promise<Delivered> {
  const { snapshot } = asked;
  const { location } = snapshot;
  const held = claimHere(asked);
  await requireSafeState(location, held);
  const checks = agreedChecks(snapshot, held);
  const { claim, edits } = await classify(asked, held, options);
  const context = { snapshot, caller: { ...asked.caller, claim } };

  const { changes, tree, sharedWrites, lines, excluded } = await readContents(context, claim, edits, options.exclude);
  const { base, head } = edits;
  const isOpen = (file: string) => judgeWritten(file, context.caller, snapshot).open === true;
  const alsoEdited = changes.map((change) => change.path).filter(isOpen);
  const ownLines = lines.flatMap(({ path: file, sha256 }) => (isOpen(file) ? { path: file, sha256 } : []));

  const more = async (): Promise<Partial<DeliveryPackage>> => {
    const carried = [...changes, ...sharedWrites].map((change) => change.path);
    const made = checks.length > 0 && !options.isolated ? await leaveOutByproducts(snapshot, claim, edits) : [];
    const leftOut = await leftOutOfPackage(snapshot, claim, edits, tree, [...carried, ...excluded]);
    return {
      conflicts: edits.conflicts,
      drift: (await readDrift(snapshot, claim)).map(({ path: file, before, after }) => ({ path: file, before, after })),
      unattributed: [...edits.unattributed, ...made].map(({ path: file, change }) => ({ path: file, change })),
      ...(alsoEdited.length > 0 && { alsoEdited }),
      ...(ownLines.length > 0 && { ownLines }),
      ...(excluded.length > 0 && { excluded }),
      ...(leftOut.length > 0 && { leftOut }),
      sharedWrites,
      ...historyOf(claim, (text) => redact(location, text)),
    };
  };
  const { task, owner, id, terms, contractFile, target = null } = claim;
  const plan: PackagePlan = {
    ...{ task, owner, claim: id, terms, contractFile, target, base, tree, head, checks, more },
    paths: changes.map((change) => change.path),
    open: ownLines.map((file) => file.path),
    present: [...[...edits.others, ...lines.filter(({ entry }) => entry)].map((file) => file.path), ...excluded],
    verdictOf: (diff) => verdictOf(context, diff),
  };
  const { delivery, dir, sha256 } = await assemblePackage(snapshot, plan, options);
  const failed = anyFailed(delivery.verification);
  const event = { type: 'delivered', package: delivery.id, sha256, tree, failed, summary: delivery.summary } as const;
  const recorded = await recordOn(context, claim, event);
  // Others may have delivered while the checks ran.
  const clashes = await clashesWith(await readSnapshot(location, snapshot), claim, delivery);
  return { delivery, dir, claim: recorded, clashes };
}

/** Takes the owner's answers about doubtful files, and gives the edits with none left in doubt. */
async function classify(
  context: Context,
  held: Claim,
  { include = [], dirty }: DeliverOptions,
): Promise<{ claim: Claim; edits: ClaimEdits }> {
  const { snapshot, caller } = context;
  const { location } = snapshot;
  if (include.length > 0) noteEdits({ snapshot, caller: { ...caller, claim: held } }, include, { declared: true });
  const edits = await readEdits(snapshot, held);
  const dirtyFiles = edits.unclassified.map((change) => change.path);
  if (dirtyFiles.length === 0) return { claim: held, edits };
  if (!dirty) {
    throw new RemitError(
      'refused',
      'dirty_files_unclassified',
      `Avoided at the claim, but changed since: ${some(dirtyFiles)}. Pass --dirty keep to deliver all of their changes, or --dirty avoid to leave them out.`,
      { dirtyFiles },
    );
  }
  const kept = keptOf(dirtyFiles, dirty);
  const avoided = dirtyFiles.filter((file) => !kept.includes(file));
  const claim = kept.length > 0 ? await recordOn(context, held, { type: 'classified', kept }) : held;
  const others = readBaseline(location, claim.id).filter((file) => !dirtyFiles.includes(file.path));
  writeBaseline(location, claim.id, [...others, ...(await hashFiles(location.root, avoided))]);
  return { claim, edits: await readEdits(snapshot, claim) };
}

/** A rename writes both of its names. */
function verdictOf({ snapshot, caller }: Context, diff: FileDiff): Pick<Artifact, 'verdict' | 'allowed'> {
  const [current, former] = [diff.path, diff.from ?? diff.path].map((file) => judgeWritten(file, caller, snapshot));
  const judgement = current?.verdict === 'ok' ? former : current;
  return { verdict: judgement?.verdict ?? 'ok', allowed: judgement?.allowed === true };
}
