import { textOf } from '../../base/text/encoding';

/** A hook's input. Agents add fields with every release, so each one is looked up leniently. */
export type Payload = Readonly<Record<string, unknown>>;

/** Reads JSON as any shell may have piped it. */
export const parsePayload = (bytes: Buffer): Payload | undefined => parseObject(textOf(bytes));

export function parseObject(json: string): Payload | undefined {
  try {
    // A byte order mark counts as white space here.
    return asObject(JSON.parse(json.trimStart()));
  } catch {
    return undefined;
  }
}

export function asObject(value: unknown): Payload | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Payload) : undefined;
}

/** Every text under the given keys, in their order, whether alone or in a list. */
export function textsAt(payload: Payload | undefined, ...keys: string[]): string[] {
  return keys.flatMap((key) => payload?.[key]).filter((value): value is string => typeof value === 'string' && !!value);
}
