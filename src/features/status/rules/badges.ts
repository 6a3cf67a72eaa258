import { PROFILES } from '../../../agents/list';

const SPARE = Array.from('23456789ABCDEFGHIJKLMNOPQRSTUVWXYZ');

/**
 * Adds a two-letter badge for each owner to `badges`, different from all others. It holds only letters and digits, since
 * it goes unescaped into CSS.
 */
export function assignBadges(owners: Iterable<string>, badges = new Map<string, string>()): Map<string, string> {
  const taken = new Set(badges.values());
  const sorted = [...new Set(owners)].sort();
  // Everyone gets a try at their initials before anyone falls back on letters that may be another's initials.
  for (const choices of [initials, alternatives]) {
    for (const owner of sorted.filter((name) => !badges.has(name))) {
      for (const badge of choices(wordsOf(owner))) {
        if (taken.has(badge)) continue;
        taken.add(badge);
        badges.set(owner, badge);
        break;
      }
    }
  }
  return badges;
}

type Words = readonly (readonly string[])[];

function wordsOf(owner: string): Words {
  const words = owner
    .normalize('NFC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toUpperCase()
    .match(/[\p{L}\p{N}]+/gu);
  return (words ?? ['XX']).map((word) => Array.from(word));
}

function initials(words: Words): string[] {
  const [first = '', second = ''] = words[0] ?? [];
  return [first + (words.length > 1 ? (words.at(-1)?.[0] ?? '') : second)];
}

function* alternatives(words: Words): Generator<string> {
  const [first = '', ...rest] = words.flat();
  const digits = rest.filter((character) => /\p{N}/u.test(character)).reverse();
  for (const second of [...digits, ...rest, ...SPARE]) yield first + second;
  for (const one of SPARE) for (const other of SPARE) yield one + other;
}

/** Small letters tell a file that is merely planned from one that is claimed. A script without them gets a ring. */
export function plannedBadge(badge: string): string {
  const small = badge.toLowerCase();
  return small !== badge && Array.from(small).length <= 2 ? small : `${Array.from(badge)[0] ?? ''}○`;
}

/** An agent's letter with the last digit of its session, the person's initials, or how many have written. */
export function writerBadge(writers: readonly { name: string; agent: string | null }[]): string | undefined {
  const [first] = writers;
  if (!first) return undefined;
  if (writers.length > 1) return writers.length > 9 ? '9+' : `${writers.length}×`;
  const letter = PROFILES.find(({ name }) => name === first.agent)?.letter;
  return letter ? letter + first.name.slice(-1) : initials(wordsOf(first.name))[0];
}
