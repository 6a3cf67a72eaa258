// The format of handoff.json.
import * as z from 'zod';
import { hash, objectId, randomId, terms, texts } from '../../ledger/rules/fields';
import { deliveryPackage, proposal, treePath } from './format';

export const handoffFormat = z.object({
  kind: z.literal('handoff'),
  version: z.literal(1),
  id: randomId,
  createdAt: z.string(),
  task: z.string(),
  from: z.string(),
  to: z.string(),
  goal: z.string(),
  /** What the receiver should do next. */
  next: texts,
  /** The exclusive paths that are passed on. */
  scope: texts,
  /** For the receiver to read. The commands that run are those of their own contract. */
  acceptance: terms.shape.acceptance,
  base: objectId,
  /** `base` plus the artifacts. */
  tree: objectId,
  patchSha256: hash,
  artifacts: z.array(
    z.object({
      path: treePath,
      change: z.enum(['added', 'modified', 'deleted']),
      /** Of the file as it was on the sender's disk; null when it is deleted or a submodule. */
      sha256: hash.nullable(),
    }),
  ),
  /** The sender's edits that are not passed on. They stay in the sender's worktree. */
  leftBehind: texts,
  /** `whole` marks one that a later proposal of the file's whole content replaces. */
  proposals: z.array(z.object({ proposal, whole: z.boolean() })),
  decisions: deliveryPackage.shape.decisions,
  effects: deliveryPackage.shape.effects,
  secrets: deliveryPackage.shape.secrets,
});

export type Handoff = z.infer<typeof handoffFormat>;
