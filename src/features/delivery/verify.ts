import { RemitError } from '../../base/errors';
import { type Scratch, type ScratchContent, withScratch } from '../../base/git/scratchTree';
import { option } from '../../base/text/text';
import { setupReads } from '../../core/contracts/rules/lockFiles';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { type Check, checksOf, notRun, type Progress } from '../../core/packages/rules/contents';
import type { Verification } from '../../core/packages/rules/format';
import { contractOf, type Location, type Snapshot } from '../../core/snapshot';
import { missingContract } from '../claims/preflight';
import { runCheck } from './store/checks';

interface RunSettings extends Progress {
  checkTimeoutMinutes: number;
}

/** The claim's checks. Their commands come from the local contract, and only while they equal the claim's copy. */
export function agreedChecks(snapshot: Snapshot, claim: Claim): Check[] {
  const contract = contractOf(snapshot, claim.task);
  if (!contract)
    throw new RemitError(
      'refused',
      'task_contract_not_provided',
      missingContract(snapshot, claim.task).messages.join(' '),
    );
  const checks = checksOf(contract.terms.acceptance);
  if (JSON.stringify(checks) !== JSON.stringify(checksOf(claim.terms.acceptance))) {
    throw new RemitError(
      'refused',
      'terms_changed',
      `The checks of ${claim.task} have changed since the claim, in ${contract.file} or ${INTEGRATION_FILE}. Amend the claim ("remit amend ${option('--task', claim.task)}") to accept them.`,
    );
  }
  return checks;
}

/** Runs every check in turn, whether or not an earlier one failed. Throws when it is cancelled. */
export async function runChecks(
  location: Location,
  checks: readonly Check[],
  settings: RunSettings,
): Promise<Verification[]> {
  const { signal, onOutput, checkTimeoutMinutes } = settings;
  const results: Verification[] = [];
  for (const check of checks) {
    settings.onStart?.(check);
    const result = await runCheck(location, check, { timeoutMs: checkTimeoutMinutes * 60_000, signal, onOutput });
    if (signal?.aborted) throw new RemitError('refused', 'cancelled', 'Cancelled. Nothing was recorded.');
    settings.onResult?.(result);
    results.push(result);
  }
  return results;
}

type ScratchSettings = RunSettings & { setup?: string };

/** Gives `use` the scratch tree, holding exactly `content`. Its `prepare` gives the run of `setup`, if that failed. */
export function inScratch<T>(
  location: Location,
  content: ScratchContent,
  settings: ScratchSettings,
  use: (scratch: Scratch, prepare: () => Promise<Verification | undefined>) => Promise<T>,
): Promise<T> {
  const { setup: command } = settings;
  return withScratch(location, content, { command, reads: setupReads(command ?? '') }, (scratch) =>
    use(scratch, async () => {
      let failed: Verification | undefined;
      if (!command) return undefined;
      await scratch.setUp(async () => {
        const results = await runChecks(scratch.location, [{ name: 'setup', command }], settings);
        failed = results.find(({ outcome }) => outcome !== 'passed');
        return !failed;
      });
      return failed;
    }),
  );
}

/** Runs checks on a tree alone, in a scratch tree that `setup` has prepared. A failed setup is a failed check. */
export function runChecksOn(
  location: Location,
  content: ScratchContent,
  checks: readonly Check[],
  settings: ScratchSettings & { onReuse?: () => void },
): Promise<Verification[]> {
  return inScratch(location, content, settings, async (scratch, prepare) => {
    if (scratch.reused) settings.onReuse?.();
    const failed = await prepare();
    if (failed) return [failed, ...checks.map((check) => notRun(check, 'setup failed'))];
    return runChecks(scratch.location, checks, settings);
  });
}
