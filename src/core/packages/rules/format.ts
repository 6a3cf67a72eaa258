// The format of delivery.json.
import * as z from 'zod';
import {
  fileHashes,
  hash,
  objectId,
  packageId,
  randomId,
  termChangeList,
  terms,
  texts,
} from '../../ledger/rules/fields';
import { VERDICTS } from '../../ownership/rules/verdict';

/** A path from the root that cannot lead out of the worktree or into git's own files. */
export const treePath = z
  .string()
  .refine((path) => !/^[a-z]:/i.test(path) && path.split(/[/\\]/).every((part) => !/^(\.{0,2}|\.git)$/i.test(part)), {
    error: 'must be a path inside the repository',
  });

const artifact = z.object({
  path: treePath,
  change: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** The old name of a renamed file. */
  from: treePath.optional(),
  /** Of the file as it was on disk; null when it is deleted or a submodule. */
  sha256: hash.nullable(),
  verdict: z.enum(VERDICTS),
  /** A person allowed this write for the session. */
  allowed: z.boolean(),
  /** Null for a binary file. */
  linesAdded: z.int().nullable(),
  linesRemoved: z.int().nullable(),
});

const verification = z.object({
  name: z.string(),
  command: z.string().nullable(),
  exitCode: z.int().nullable(),
  outcome: z.enum(['passed', 'failed', 'not_run']),
  /** An artifact or input changed while it ran, so it is not evidence. */
  stale: z.boolean(),
  /** Why it did not run, or how it was ended. */
  note: z.string().optional(),
  durationMs: z.number(),
  tools: z.record(z.string(), z.string()),
  /** The end of the output, with secrets masked. */
  output: z.string(),
});

export const proposal = z.union([
  z.object({
    path: treePath,
    /** Null where the file is absent, before or after. */
    base: z.string().nullable(),
    content: z.string().nullable(),
    encoding: z.enum(['utf8', 'base64']),
    /** Set where the file's mode changes. */
    executable: z.boolean().optional(),
    /** Lines of `base` that a draft lacks, perhaps only because it is older than they are. */
    unseen: texts.optional(),
  }),
  z.object({ path: treePath, note: z.string() }),
]);

const leftOut = z.object({
  path: z.string(),
  kind: z.enum(['repository', 'submodule', 'flagged', 'committed', 'branch', 'stash']),
  /** The branch or the stash that holds it. */
  place: z.string().optional(),
});

const decision = z.object({ choice: z.string(), evidence: texts, rejected: texts, by: z.string(), at: z.string() });

export const deliveryPackage = z.object({
  kind: z.literal('delivery_package'),
  version: z.literal(1),
  id: packageId,
  createdAt: z.string(),
  task: z.string(),
  owner: z.string(),
  claim: randomId,
  summary: z.string(),
  terms,
  contractFile: z.string(),
  target: z.string().nullable(),
  base: objectId,
  /** `base` plus the artifacts. */
  tree: objectId,
  /** The worktree's HEAD at delivery, on top of which the artifacts were written. */
  head: objectId,
  patchSha256: hash,
  /** The checks ran on `tree` alone. */
  isolated: z.boolean(),
  artifacts: z.array(artifact),
  verification: z.array(verification),
  uncovered: texts.min(1),
  /** The inputs as the checks saw them. */
  inputs: fileHashes,
  conflicts: z.array(
    z.object({
      path: z.string(),
      writer: z.object({ task: z.string().nullable(), owner: z.string().nullable() }),
      holder: z.object({ task: z.string(), owner: z.string() }),
      uncertain: z.boolean(),
    }),
  ),
  drift: z.array(z.object({ path: z.string(), before: hash.nullable(), after: hash.nullable() })),
  /** Inputs that changed since the claim too, and whose change the owner has seen. */
  acknowledged: z.array(z.object({ paths: texts, at: z.string(), by: z.string() })).optional(),
  unattributed: z.array(z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']) })),
  /** The files that the owner kept out. */
  excluded: texts.optional(),
  /** The artifacts that no contract names, which the flexible policy leaves open to every task. */
  alsoEdited: texts.optional(),
  /** For each file that is open to others, a hash of the task's lines in it, wherever they stand. */
  ownLines: z.array(z.object({ path: treePath, sha256: hash })).optional(),
  /** Set where the package is of a session's lines, and of no task. */
  session: z.string().optional(),
  /** Work of the task's that the package lacks. */
  leftOut: z.array(leftOut).optional(),
  sharedWrites: z.array(proposal),
  decisions: z.array(decision),
  amendments: z.array(z.object({ id: randomId, at: z.string(), by: z.string(), changes: termChangeList })),
  allowances: z.array(z.object({ path: z.string(), verdict: z.string(), at: z.string(), by: z.string() })),
  /** What the task did outside the repository. */
  effects: z.array(z.object({ effect: z.string(), outcome: z.enum(['done', 'undone', 'unknown']) })),
  /** Added lines that look like a secret. */
  secrets: z.array(z.object({ path: z.string(), line: z.int() })),
  /** The code owners of the artifacts. */
  suggestedReviewers: texts,
});

export type DeliveryPackage = z.infer<typeof deliveryPackage>;
export type Artifact = z.infer<typeof artifact>;
export type Verification = z.infer<typeof verification>;
export type Proposal = z.infer<typeof proposal>;
export type LeftOut = z.infer<typeof leftOut>;
export type Decision = z.infer<typeof decision>;
