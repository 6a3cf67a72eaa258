import * as z from 'zod';
import { claimEvent, packageId } from './fields';

export const gateEvents = [claimEvent('gated', { package: packageId, decision: z.string() })] as const;

export function describeGateEvent(event: z.infer<(typeof gateEvents)[number]>): string {
  return `gated ${event.task}, package ${event.package}: ${event.decision}`;
}
