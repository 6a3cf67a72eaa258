import type { CheckoutState } from '../../base/git/checkout';
import { hasObject } from '../../base/git/history';
import { changedPaths } from '../../base/git/trees';
import { acceptedHandoffs, unpackHandoff } from '../../core/packages/store/handoffs';
import type { Submission } from './submission';

/** `state`, less the changes that are exactly what a sender handed off. The offer keeps those, so they may be replaced. */
export async function lessHandedOff({ location, claim }: Submission, state: CheckoutState): Promise<CheckoutState> {
  let { dirty, staged } = state;
  if (dirty.length + staged.length === 0) return state;
  for (const handoff of await acceptedHandoffs(location, claim.records)) {
    if (!(await hasObject(location, handoff.base))) continue;
    // Git may have pruned the offer's tree, or never have had it.
    await unpackHandoff(location, handoff);
    const sent = new Set(handoff.artifacts.map(({ path }) => path));
    const notAsSent = async (files: string[], tree: string) => {
      const differing = new Set(await changedPaths(location, handoff.tree, tree));
      return files.filter((file) => !sent.has(file) || differing.has(file));
    };
    [dirty, staged] = await Promise.all([notAsSent(dirty, state.disk), notAsSent(staged, state.index)]);
  }
  return { ...state, dirty, staged };
}
