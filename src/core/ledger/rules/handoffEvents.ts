import * as z from 'zod';
import { claimEvent, hash, randomId } from './fields';

export const handoffEvents = [
  claimEvent('handoff_offered', { handoff: randomId, sha256: hash, to: z.string(), goal: z.string() }),
  /** For the log alone: the `claimed` event before it is what moved the claim. */
  claimEvent('handoff_accepted', { handoff: randomId, from: z.string() }),
  claimEvent('handoff_rejected', { handoff: randomId, reason: z.string() }),
  claimEvent('handoff_withdrawn', { handoff: randomId }),
] as const;

export function describeHandoffEvent(event: z.infer<(typeof handoffEvents)[number]>): string {
  switch (event.type) {
    case 'handoff_offered':
      return `offered ${event.task} to ${event.to}: ${event.goal}`;
    case 'handoff_accepted':
      return `accepted the handoff of ${event.task} from ${event.from}`;
    case 'handoff_rejected':
      return `rejected the handoff of ${event.task}: ${event.reason}`;
    case 'handoff_withdrawn':
      return `withdrew the handoff of ${event.task}`;
  }
}
