import { applyEdits, modify } from 'jsonc-parser';
import { lineEndOf } from './lineMerge';

/**
 * Merges two edits of a JSON object key by key, in the target's layout. This is how two tasks each add a dependency on
 * neighbouring lines of a manifest. Undefined when both changed one key, or when a text is not a JSON object.
 */
export function mergeJson(baseText: string, targetText: string, proposalText: string): string | undefined {
  const [base, target, proposal] = [baseText, targetText, proposalText].map(parsed);
  if (!isObject(base) || !isObject(target) || !isObject(proposal)) return undefined;
  const changes = changesOf([], base, target, proposal);
  if (changes.some(({ clashes }) => clashes)) return undefined;

  const indent = /^[ \t]+(?=")/m.exec(targetText)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indent.includes('\t'),
    tabSize: indent.length,
    eol: lineEndOf(targetText),
  };
  return changes.reduce((text, { path, value }) => {
    const getInsertionIndex = (keys: string[]) => placeAmong(keys, path.at(-1) ?? '');
    return applyEdits(text, modify(text, path, value, { formattingOptions, getInsertionIndex }));
  }, targetText);
}

type JsonObject = Record<string, unknown>;

interface KeyChange {
  path: string[];
  /** Undefined for a key that is removed. */
  value: unknown;
  clashes: boolean;
}

function changesOf(parent: string[], base: JsonObject, target: JsonObject, proposal: JsonObject): KeyChange[] {
  return Object.keys({ ...base, ...proposal }).flatMap((key) => {
    const path = [...parent, key];
    const [before, current, value] = [base, target, proposal].map((object) =>
      Object.hasOwn(object, key) ? object[key] : undefined,
    );
    if (same(before, value) || same(current, value)) return [];
    if (isObject(current) && isObject(value)) return changesOf(path, isObject(before) ? before : {}, current, value);
    return { path, value, clashes: !same(before, current) };
  });
}

/** Sorted keys stay sorted. */
function placeAmong(keys: string[], key: string): number {
  const sorted = keys.every((other, index) => (keys[index - 1] ?? '') <= other);
  return sorted ? keys.filter((other) => other < key).length : keys.length;
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}
