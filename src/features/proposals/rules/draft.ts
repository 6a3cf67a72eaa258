import { diffArrays } from 'diff';

export interface DraftOrigin {
  /** The index of the version that the draft is a change to. */
  version: number;
  /** The lines that it takes out of that version, and perhaps only because it is older than they are. */
  unseen: string[];
}

/**
 * Tells which of a file's versions, oldest first, a draft was made from: the one that it differs from least. Where lines
 * and words point to different ones, or to one from before the `claimed` one, that is too little to merge on.
 */
export function originOf(draft: string, versions: readonly string[], claimed: number): DraftOrigin {
  const latest = versions.length - 1;
  const [byLines, byWords] = [nearest(linesOf, draft, versions), nearest(wordsOf, draft, versions)];
  if (byLines === byWords && byLines >= claimed) return { version: byLines, unseen: [] };
  const known = new Set([draft, versions[byLines] ?? ''].flatMap(linesOf));
  const unseen = (versions[latest] ?? '').split('\n').filter((line) => linesOf(line).some((text) => !known.has(text)));
  return { version: latest, unseen: unseen.map((line) => line.trim()) };
}

/** Beyond this many edits, a draft is like none of the versions. */
const MOST_EDITS = 2000;

/** In doubt it is the older, since a merge from there takes out nothing that came later. */
function nearest(split: (text: string) => string[], draft: string, versions: readonly string[]): number {
  const parts = split(draft);
  const distances = versions.map(
    (version) =>
      diffArrays(split(version), parts, { maxEditLength: MOST_EDITS })
        ?.filter(({ added, removed }) => added || removed)
        .reduce((sum, { count }) => sum + count, 0) ?? Infinity,
  );
  const least = Math.min(...distances);
  return least === Infinity ? versions.length - 1 : distances.indexOf(least);
}

/** Whoever ticks a box has seen its line. */
const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim().replace(/\[[xX]\]/, '[ ]') || []);
const wordsOf = (text: string) => linesOf(text).flatMap((line) => line.split(/\s+/));
