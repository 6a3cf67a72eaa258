import * as z from 'zod';
import { claimEvent } from './fields';

export const handoffEvents = [claimEvent('handoff_rejected', { reason: z.string() })] as const;

export function describeHandoffEvent(event: z.infer<(typeof handoffEvents)[number]>): string {
  return `rejected the handoff of ${event.task}: ${event.reason}`;
}
