import { hasObject } from '../../base/git/history';
import type { Location } from '../../base/git/location';
import { changedPaths } from '../../base/git/trees';
import type { Claim } from '../ledger/rules/claim';
import { acceptedHandoffs, unpackHandoff } from './store/handoffs';

/** Those of `files` that `tree` does not hold exactly as a sender handed them off. An offer keeps the others safe. */
export async function notHandedOff(
  location: Location,
  claim: Claim,
  tree: string,
  files: readonly string[],
): Promise<string[]> {
  let left = [...files];
  for (const handoff of left.length > 0 ? await acceptedHandoffs(location, claim.records) : []) {
    if (!(await hasObject(location, handoff.base))) continue;
    // Git may have pruned the offer's tree, or never have had it.
    await unpackHandoff(location, handoff);
    const sent = new Set(handoff.artifacts.map(({ path }) => path));
    const differing = new Set(await changedPaths(location, handoff.tree, tree));
    left = left.filter((file) => !sent.has(file) || differing.has(file));
  }
  return left;
}
