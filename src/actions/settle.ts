import { about, type Claim } from '../model/claim';
import { DONE_FOLDER, doneRecordPath } from '../model/done';
import { removeActivity } from '../repo/activity';
import { removeBaseline } from '../repo/baselines';
import { runGit } from '../repo/git';
import { record } from './record';
import type { Context } from './session';
import type { Location } from './snapshot';

/**
 * Ends, in the ledger, every claim whose done record has reached its target branch or that branch's checkout. This is
 * how a merged pull request frees its paths. Gives the claims that it ended.
 */
export async function settleClaims(context: Context): Promise<Claim[]> {
  const { location, ledger, claims } = context.snapshot;
  const live = new Set(claims);
  const targets = new Set(claims.flatMap(({ target }) => target ?? []));
  const onBranch = new Map(
    await Promise.all([...targets].map(async (target) => [target, await doneOnBranch(location, target)] as const)),
  );
  const arrived = ledger.claims.filter((claim) => !live.has(claim) || onBranch.get(claim.target ?? '')?.(claim.task));
  for (const claim of arrived) {
    await record(context, (state) =>
      state.claims.some(({ id }) => id === claim.id)
        ? { type: 'integrated', gated: false, ...about(claim) }
        : undefined,
    );
    forgetClaim(location, claim);
  }
  return arrived;
}

/** Tells whether a local branch holds a task's done record. A branch with no commit holds none. */
export async function doneOnBranch(location: Location, branch: string): Promise<(task: string) => boolean> {
  const { stdout } = await runGit(location, [
    'ls-tree',
    '-z',
    '--name-only',
    `refs/heads/${branch}`,
    `${DONE_FOLDER}/`,
  ]);
  const records = new Set(stdout.toString().normalize('NFC').split('\0').filter(Boolean));
  return (task) => records.size > 0 && records.has(doneRecordPath(task));
}

/** Drops the local notes of a claim that has ended. Its proposals and packages are somebody's work, and stay. */
export function forgetClaim(location: Location, { id, work, supersedes }: Claim): void {
  removeActivity(location, work);
  for (const claim of [id, ...supersedes]) removeBaseline(location, claim);
}
