import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { oneLine, printable } from '../../base/text/text';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Snapshot } from '../../core/snapshot';
import { driftContents } from './drift';
import { type Drift, placeOfDrift } from './rules/drift';

const LONGEST_DIFF_MS = 1000;

/** A drift as a unified diff, or one line that says why there is none. */
export async function driftDiff(snapshot: Snapshot, claim: Claim, drift: Drift): Promise<string> {
  const { before, after } = await driftContents(snapshot, claim, drift);
  const [name, place] = [oneLine(drift.path), oneLine(placeOfDrift(claim, drift))];
  const diff =
    before !== undefined &&
    after !== undefined &&
    createTwoFilesPatch(name, name, before, after, 'last seen', drift.after === null ? `deleted ${place}` : place, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
      timeout: LONGEST_DIFF_MS,
    });
  return diff
    ? printable(diff).trimEnd()
    : `${name} changed ${place}. There is no diff: it is binary or too large, or its earlier content is not in this clone.`;
}
