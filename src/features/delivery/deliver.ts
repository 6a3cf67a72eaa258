import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { readBytes } from '../../base/files/files';
import { hashFile, hashFiles } from '../../base/files/hashes';
import { fileAt } from '../../base/git/blobs';
import { diffFiles, writePatch } from '../../base/git/patch';
import { changeOfMode, treeWith } from '../../base/git/status';
import type { Change, FileHash } from '../../base/paths/change';
import { some } from '../../base/text/text';
import { claimHere, type Context } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { judgeWritten } from '../../core/ownership/rules/verdict';
import {
  anyFailed,
  changedFiles,
  historyOf,
  type Progress,
  secretsInProposals,
  uncovered,
  withoutEvidence,
} from '../../core/packages/rules/contents';
import type { DeliveryPackage, Proposal } from '../../core/packages/rules/format';
import { PACKAGE_FILES, sealPackage, startPackage } from '../../core/packages/store/packages';
import { findSecrets } from '../../core/packages/store/secrets';
import { requireSafeState } from '../../core/safeState';
import { type DirtyAnswer, keptOf } from '../claims/claim';
import { readDrift } from '../drift/drift';
import { hashInputs } from '../drift/store/inputs';
import { type ClaimEdits, readEdits } from '../edits/edits';
import { leftOutOfPackage } from '../edits/leftOut';
import { noteEdits } from '../edits/note';
import { readBaseline, writeBaseline } from '../edits/store/baselines';
import { proposalsOf } from '../proposals/propose';
import { contentProposal } from '../proposals/store/proposals';
import { redact } from './store/checks';
import { agreedChecks, runChecks, runChecksOn } from './verify';

export { PACKAGE_FILES, packageDir } from '../../core/packages/store/packages';

export interface DeliverOptions extends Progress {
  summary?: string;
  uncovered?: readonly string[];
  /** Run the checks on the package's tree alone. */
  isolated?: boolean;
  /** A folder that gets a copy of the package. */
  out?: string;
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
}

/** Runs the claim's checks on its edits and writes the package, which says so when a check failed. */
export async function deliver(asked: Context, options: DeliverOptions = {}): Promise<Delivered> {
  const { snapshot } = asked;
  const { location, integration } = snapshot;
  const held = claimHere(asked);
  await requireSafeState(location, held);
  const checks = agreedChecks(snapshot, held);
  const { claim, edits } = await classify(asked, held, options);
  const context = { snapshot, caller: { ...asked.caller, claim } };

  const { changes, branchWrites } = await splitEdits(context, claim, edits);
  const hashAll = () =>
    Promise.all([
      hashFiles(
        location.root,
        changes.map((change) => change.path),
      ),
      hashInputs(location, claim.terms.inputs),
    ]);
  const [hashes, inputs] = await hashAll();
  const tree = await treeWith(location, edits.base, edits.head, changes);
  const settings = { ...integration, ...options };
  const results = await (options.isolated
    ? runChecksOn(location, { tree, parent: edits.head }, checks, settings)
    : runChecks(location, checks, settings));
  const changed = changedFiles([...hashes, ...inputs], (await hashAll()).flat()).map((file) => file.path);
  const verification = changed.length > 0 ? results.map((result) => withoutEvidence(result, changed)) : results;

  const now = new Date();
  const { id, dir } = startPackage(location, now);
  const patch = path.join(dir, PACKAGE_FILES.patch);
  const [artifacts] = await Promise.all([
    artifactsOf(context, edits.base, tree, hashes),
    writePatch(location, edits.base, tree, patch),
  ]);
  const masked = (text: string) => redact(location, text);
  const sharedWrites = [...proposalsOf(context, claim), ...branchWrites];
  const carried = [...changes, ...sharedWrites].map((change) => change.path);
  const leftOut = await leftOutOfPackage(snapshot, claim, edits, tree, carried);
  const delivery: DeliveryPackage = {
    kind: 'delivery_package',
    version: 1,
    id,
    createdAt: now.toISOString(),
    task: claim.task,
    owner: claim.owner,
    claim: claim.id,
    summary: masked(options.summary?.trim() ?? ''),
    terms: claim.terms,
    contractFile: claim.contractFile,
    target: claim.target ?? null,
    base: edits.base,
    tree,
    head: edits.head,
    patchSha256: (await hashFile(patch)) ?? '',
    isolated: options.isolated === true,
    artifacts,
    verification,
    uncovered: uncovered({
      stated: (options.uncovered ?? []).map(masked),
      acceptance: claim.terms.acceptance,
      verification,
      present: options.isolated
        ? []
        : edits.others.map((change) => change.path).filter((file) => !file.startsWith('.remit/')),
      leftOut,
      globalChecks: integration.globalChecks,
    }),
    inputs,
    conflicts: edits.conflicts,
    drift: (await readDrift(snapshot, claim)).map(({ path: file, before, after }) => ({ path: file, before, after })),
    unattributed: edits.unattributed.map(({ path: file, change }) => ({ path: file, change })),
    ...(leftOut.length > 0 && { leftOut }),
    sharedWrites,
    ...historyOf(claim, masked),
    secrets: [...(await findSecrets(patch)), ...secretsInProposals(sharedWrites)],
    suggestedReviewers: [...new Set(artifacts.flatMap((artifact) => snapshot.ownership.codeOwnersOf(artifact.path)))],
  };

  const sha256 = await sealPackage(location, delivery);
  if (options.out !== undefined) fs.cpSync(dir, options.out, { recursive: true });
  const event = {
    type: 'delivered',
    package: id,
    sha256,
    tree,
    failed: anyFailed(verification),
    summary: delivery.summary,
  } as const;
  return { delivery, dir: options.out ?? dir, claim: await recordOn(context, claim, event) };
}

/** Takes the owner's answers about doubtful files, and gives the edits with none left in doubt. */
async function classify(
  context: Context,
  held: Claim,
  { include = [], dirty }: DeliverOptions,
): Promise<{ claim: Claim; edits: ClaimEdits }> {
  const { snapshot, caller } = context;
  const { location } = snapshot;
  if (include.length > 0) noteEdits({ snapshot, caller: { ...caller, claim: held } }, include);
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

/** A declared shared write on a task's branch becomes a proposal. The done record is never an artifact. */
export async function splitEdits(
  { snapshot, caller }: Context,
  claim: Claim,
  { own, base, head, location }: ClaimEdits,
): Promise<{ changes: Change[]; branchWrites: Proposal[] }> {
  const changes: Change[] = [];
  const branchWrites: Proposal[] = [];
  for (const change of own.filter(({ path: file }) => file !== doneRecordPath(claim.task))) {
    const file = change.path;
    if (!judgeWritten(file, { ...caller, claim }, snapshot).staysOnBranch) changes.push(change);
    else {
      const [before, after] = [await fileAt(location, base, file), readBytes(path.join(location.root, file))];
      branchWrites.push(contentProposal(file, before, after, await changeOfMode(location, base, head, change)));
    }
  }
  return { changes, branchWrites };
}

async function artifactsOf(
  { snapshot, caller }: Context,
  base: string,
  tree: string,
  hashes: readonly FileHash[],
): Promise<DeliveryPackage['artifacts']> {
  const sha256 = new Map(hashes.map((file) => [file.path, file.sha256]));
  return (await diffFiles(snapshot.location, base, tree)).map((diff) => {
    // A rename writes both of its names.
    const [current, former] = [diff.path, diff.from ?? diff.path].map((file) => judgeWritten(file, caller, snapshot));
    const judgement = current?.verdict === 'ok' ? former : current;
    return {
      ...diff,
      sha256: sha256.get(diff.path) ?? null,
      verdict: judgement?.verdict ?? 'ok',
      allowed: judgement?.allowed === true,
    };
  });
}
