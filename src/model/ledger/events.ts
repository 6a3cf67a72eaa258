// The ledger's format. Readers on the hook's path import only the types, so that they do not load zod.
import * as z from 'zod';
import { claimEvent, fileHashes, objectId, packageId, randomId, sha256, termChanges, terms, texts } from './fields';
import { gateEvents } from './gateEvents';
import { handoffEvents } from './handoffEvents';

const grant = z.object({
  /** The id of the task's first claim. It outlives takeovers, and names the journal and the proposals. */
  work: randomId,
  owner: z.string(),
  agent: z.string().optional(),
  terms,
  contractFile: z.string(),
  worktree: randomId,
  branch: z.string().optional(),
  target: z.string().optional(),
  /** A commit, or the empty tree in a repository with no commit yet. */
  base: objectId,
  inputs: fileHashes,
  /** Files inside the exclusive paths that were dirty at the claim and are not part of the task. */
  avoided: texts,
  leaseMinutes: z.number().positive(),
});

const body = z.discriminatedUnion('type', [
  claimEvent('claimed', { grant, supersedes: randomId.optional(), changes: termChanges }),
  claimEvent('amended', { terms, inputs: fileHashes, avoided: texts, changes: termChanges }),
  claimEvent('paused', {}),
  claimEvent('resumed', { agent: z.string().optional() }),
  claimEvent('renewed', {}),
  claimEvent('stopped', { reason: z.string(), condition: z.string().optional() }),
  claimEvent('returned', { reason: z.string() }),
  claimEvent('released', {}),
  claimEvent('finished', {}),
  claimEvent('integrated', { gated: z.boolean(), commit: objectId.optional(), package: packageId.optional() }),
  claimEvent('classified', { kept: texts }),
  claimEvent('acknowledged', { inputs: fileHashes, paths: texts, targetCommit: objectId.optional() }),
  claimEvent('allowed', { path: z.string(), verdict: z.string() }),
  claimEvent('proposed', { path: z.string() }),
  claimEvent('decided', { choice: z.string(), evidence: texts, rejected: texts }),
  claimEvent('effect_reported', { effect: z.string(), outcome: z.enum(['done', 'undone', 'unknown']) }),
  claimEvent('delivered', { package: packageId, sha256, tree: objectId, failed: z.boolean(), summary: z.string() }),
  ...gateEvents,
  ...handoffEvents,
  z.object({
    type: z.literal('numbered'),
    counter: z.string(),
    n: z.int().nonnegative(),
    value: z.string(),
    task: z.string().optional(),
  }),
  /** Stands in for an event that `remit doctor` could not recover, so that its number is not used again. */
  z.object({ type: z.literal('lost') }),
]);

const envelope = z.object({
  version: z.literal(1),
  id: randomId,
  at: z.iso.datetime(),
  by: z.string(),
  clone: randomId,
});

export const ledgerEvent = z.intersection(envelope, body);

export type Grant = z.infer<typeof grant>;
export type FileHash = z.infer<typeof fileHashes>[number];
export type TermChange = z.infer<typeof termChanges>[number];
export type EventBody = z.infer<typeof body>;
export type LedgerEvent = z.infer<typeof ledgerEvent>;
export type EventOf<Type extends LedgerEvent['type']> = Extract<LedgerEvent, { type: Type }>;
