import { diffLines } from 'diff';

/** Beyond this many changed lines, a draft is like none of the versions. */
const MOST_EDITS = 2000;

/**
 * Which of a file's versions, oldest first, a draft was made from: the one that it differs from least. In doubt it is
 * the older, since a merge from there takes out nothing that came later.
 */
export function originOf(draft: string, versions: readonly string[]): number {
  const distances = versions.map(
    (version) =>
      diffLines(version, draft, { stripTrailingCr: true, ignoreNewlineAtEof: true, maxEditLength: MOST_EDITS })
        ?.filter(({ added, removed }) => added || removed)
        .reduce((sum, { count }) => sum + count, 0) ?? Infinity,
  );
  return distances.indexOf(Math.min(...distances));
}
