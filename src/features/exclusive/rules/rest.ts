import { oneLine } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';

/** A session that may be in the middle of a change. */
export interface Writer {
  /** None for an agent without a claim. */
  claim?: Claim;
  agent?: string;
  /** Whether a hook will tell when it is at rest. */
  hooked: boolean;
}

export interface RestFacts {
  /** The claims of one worktree, each with whether a hook reports on its agent. */
  claims: readonly { claim: Claim; hooked: boolean; stale: boolean }[];
  /** The agents that have edited in their present turn. */
  busy: readonly { claim?: Claim; agent?: string }[];
  /** The tasks that wait for the tree. They count as at rest, or two that both ask would wait for each other. */
  asking: ReadonlySet<string | undefined>;
}

/** Who is not at rest. Without hooks nothing tells when a session writes, so it does for as long as its claim is active. */
export function writersOf({ claims, busy, asking }: RestFacts): Writer[] {
  const unhooked = claims.filter(
    ({ claim, hooked, stale }) =>
      claim.state === 'active' && !hooked && !stale && !busy.some((agent) => agent.claim?.id === claim.id),
  );
  return [
    ...busy.map(({ claim, agent }) => ({ claim, agent, hooked: true })),
    ...unhooked.map(({ claim }) => ({ claim, hooked: false })),
  ].filter(({ claim }) => !claim || !asking.has(claim.task));
}

export function describeWriter({ claim, agent = 'an agent', hooked }: Writer): string {
  if (!claim) return oneLine(`${agent} is in the middle of a turn`);
  const how = hooked ? 'until its turn ends' : 'until the claim is paused or delivered';
  return oneLine(`${claim.owner} is still working on ${claim.task}, ${how}`);
}
