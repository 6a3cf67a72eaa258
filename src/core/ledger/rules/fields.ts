import * as z from 'zod';
import type { Terms } from '../../contracts/rules/types';

/** Random ids also name local files, so their form is checked wherever an event comes from. */
export const randomId = z.uuid();
export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
export const hash = z.string().regex(/^[0-9a-f]{64}$/);
export const texts = z.array(z.string());

/** The folder name of a delivery package. */
export const packageId = z.string().regex(/^\d{8}-\d{6}-[0-9a-f]{8}$/);

/** A new field needs a default here, since stored claims lack it. */
export const terms = z.object({
  id: z.string(),
  title: z.string(),
  owner: z.string(),
  exclusivePaths: texts,
  acceptance: z.array(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('check'), name: z.string(), command: z.string().optional() }),
      z.object({ kind: z.literal('run'), command: z.string() }),
      z.object({ kind: z.literal('review'), text: z.string() }),
    ]),
  ),
  stopConditions: texts,
  inputs: z.array(z.object({ path: z.string(), sha256: z.string().optional() })),
  inputNotes: texts,
  requestedSharedWrites: texts,
  sharedArtifacts: z.array(z.object({ path: z.string(), regenerate: z.string().optional() })),
  dependsOn: texts,
  resources: texts,
  readOnly: z.boolean(),
} satisfies Record<keyof Terms, z.ZodType>) satisfies z.ZodType<Terms>;

/** Files with their hashes; null where the file is absent. */
export const fileHashes = z.array(z.object({ path: z.string(), sha256: hash.nullable() }));

export const termChangeList = z.array(z.object({ field: z.string(), added: texts, removed: texts }));

/** The schema of an event about the live claim with the id `claim`. */
export const claimEvent = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), claim: randomId, task: z.string(), ...shape });
