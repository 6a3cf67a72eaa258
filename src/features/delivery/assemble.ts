// From a tree to a sealed package: runs the checks, writes the patch, and fills in all that those tell.
import fs from 'node:fs';
import path from 'node:path';
import { hashFile, hashFiles } from '../../base/files/hashes';
import { diffFiles, type FileDiff, writePatch } from '../../base/git/patch';
import {
  changedFiles,
  type Check,
  type Progress,
  secretsInProposals,
  uncovered,
  withoutEvidence,
} from '../../core/packages/rules/contents';
import type { Artifact, DeliveryPackage } from '../../core/packages/rules/format';
import { PACKAGE_FILES, sealPackage, startPackage } from '../../core/packages/store/packages';
import { findSecrets } from '../../core/packages/store/secrets';
import type { Snapshot } from '../../core/snapshot';
import { hashInputs } from '../drift/store/inputs';
import { redact } from './store/checks';
import { runChecks, runChecksOn } from './verify';

export interface PackageOptions extends Progress {
  summary?: string;
  uncovered?: readonly string[];
  /** Run the checks on the package's tree alone. */
  isolated?: boolean;
  /** A folder that gets a copy of the package. */
  out?: string;
}

type Told = 'task' | 'owner' | 'claim' | 'terms' | 'contractFile' | 'target' | 'base' | 'tree' | 'head';

export interface PackagePlan extends Pick<DeliveryPackage, Told> {
  /** The files that the tree was made from. */
  paths: readonly string[];
  /** Those of them that others may write while the checks run. The gate sees whether the task's own lines changed. */
  open?: readonly string[];
  checks: readonly Check[];
  /** Others' uncommitted files, which a check in this tree sees. */
  present: readonly string[];
  verdictOf(diff: FileDiff): Pick<Artifact, 'verdict' | 'allowed'>;
  /** Asked once the checks have run. */
  more(): Promise<Partial<DeliveryPackage>>;
}

export interface SealedPackage {
  delivery: DeliveryPackage;
  /** The folder that holds the package. */
  dir: string;
  sha256: string;
}

const NO_HISTORY = {
  conflicts: [],
  drift: [],
  unattributed: [],
  sharedWrites: [],
  decisions: [],
  amendments: [],
  allowances: [],
  effects: [],
};

export async function assemblePackage(
  snapshot: Snapshot,
  plan: PackagePlan,
  options: PackageOptions,
): Promise<SealedPackage> {
  const { location, integration } = snapshot;
  const { task, owner, claim, terms, contractFile, target, base, tree, head, checks } = plan;
  const hashAll = () => Promise.all([hashFiles(location.root, plan.paths), hashInputs(location, terms.inputs)]);
  const [hashes, inputs] = await hashAll();
  const settings = { ...integration, ...options };
  const results = await (options.isolated
    ? runChecksOn(location, { tree, parent: head }, checks, settings)
    : runChecks(location, checks, settings));
  const changed = changedFiles([...hashes, ...inputs], (await hashAll()).flat())
    .map((file) => file.path)
    .filter((file) => !plan.open?.includes(file));
  const verification = changed.length > 0 ? results.map((result) => withoutEvidence(result, changed)) : results;

  const now = new Date();
  const { id, dir } = startPackage(location, now);
  const patch = path.join(dir, PACKAGE_FILES.patch);
  const [diffs, more] = await Promise.all([
    diffFiles(location, base, tree),
    plan.more(),
    writePatch(location, base, tree, patch),
  ]);
  const hashOf = new Map(hashes.map((file) => [file.path, file.sha256]));
  const masked = (text: string) => redact(location, text);
  const delivery: DeliveryPackage = {
    kind: 'delivery_package',
    version: 1,
    id,
    createdAt: now.toISOString(),
    ...{ task, owner, claim },
    summary: masked(options.summary?.trim() ?? ''),
    ...{ terms, contractFile, target, base, tree, head },
    patchSha256: (await hashFile(patch)) ?? '',
    isolated: options.isolated === true,
    artifacts: diffs.map((diff) => ({ ...diff, sha256: hashOf.get(diff.path) ?? null, ...plan.verdictOf(diff) })),
    verification,
    uncovered: uncovered({
      stated: (options.uncovered ?? []).map(masked),
      acceptance: terms.acceptance,
      verification,
      present: options.isolated ? [] : plan.present.filter((file) => !file.startsWith('.remit/')),
      leftOut: more.leftOut ?? [],
      globalChecks: more.session === undefined ? integration.globalChecks : undefined,
    }),
    inputs,
    ...NO_HISTORY,
    ...more,
    secrets: [...(await findSecrets(patch)), ...secretsInProposals(more.sharedWrites ?? [])],
    suggestedReviewers: [...new Set(diffs.flatMap((diff) => snapshot.ownership.codeOwnersOf(diff.path)))],
  };

  const sha256 = await sealPackage(location, delivery);
  if (options.out !== undefined) fs.cpSync(dir, options.out, { recursive: true });
  return { delivery, dir: options.out ?? dir, sha256 };
}
