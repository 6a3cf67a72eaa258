import { diffArrays } from 'diff';
import type { Merged } from '../../../base/text/merged';

const MARKERS = { target: '<<<<<<< target', middle: '=======', proposal: '>>>>>>> proposal' };

/**
 * Merges two edits of a page of prose. Unlike git's merge it clashes only where both change the same lines of the base:
 * neighbouring changes both apply, and two insertions at one place are both kept whole, the target's first.
 * The result has the target's line ends.
 */
export function mergeLines(baseText: string, targetText: string, proposalText: string): Merged {
  const [base, target, proposal] = [pageOf(baseText), pageOf(targetText), pageOf(proposalText)];
  const ours = hunksOf(base.lines, target.lines, 'target');
  const made = new Set(ours.map(identity));
  const theirs = hunksOf(base.lines, proposal.lines, 'proposal').filter((hunk) => !made.has(identity(hunk)));

  const parts: string[][] = [];
  let clean = true;
  let at = 0;
  for (const { start, end, hunks } of overlapping([...ours, ...theirs])) {
    parts.push(base.lines.slice(at, start));
    at = end;
    const version = (side: Side) =>
      applied(
        base.lines,
        start,
        end,
        hunks.filter((hunk) => hunk.side === side),
      );
    if (hunks.length === 1) parts.push(hunks.flatMap(({ lines }) => lines));
    else {
      clean = false;
      parts.push([MARKERS.target], version('target'), [MARKERS.middle], version('proposal'), [MARKERS.proposal]);
    }
  }
  const lines = [...parts.flat(), ...base.lines.slice(at)];
  const ended = !clean || (target.ended === base.ended ? proposal.ended : target.ended);
  const usual = lineEndOf(targetText || proposalText);
  let known = 0;
  const ends = diffArrays(target.lines, lines).flatMap(({ added, removed, count }) => {
    if (added) return Array<string | undefined>(count).fill(usual);
    known += count;
    return removed ? [] : target.lineEnds.slice(known - count, known);
  });
  const text = lines.map((line, index) => (index < lines.length - 1 || ended ? line + (ends[index] ?? usual) : line));
  return { text: target.byteOrderMark + text.join(''), clean };
}

/** The line end that most of a text uses. */
export function lineEndOf(text: string): string {
  return text.split('\r\n').length * 2 > text.split('\n').length + 1 ? '\r\n' : '\n';
}

export const hasConflictMarkers = (text: string): boolean => /^<{7} /m.test(text) && /^>{7} /m.test(text);

type Side = 'target' | 'proposal';

/** Replaces the base's lines from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
  side: Side;
}

const identity = ({ start, end, lines }: Hunk) => JSON.stringify([start, end, lines]);

function pageOf(text: string) {
  const byteOrderMark = text.startsWith('\ufeff') ? '\ufeff' : '';
  const raw = text.slice(byteOrderMark.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lines = raw.map((line) => line.replace(/\r?\n$/, ''));
  const lineEnds = lines.map((line, index) => raw[index]?.slice(line.length) || undefined);
  return { byteOrderMark, lines, lineEnds, ended: raw.at(-1)?.endsWith('\n') ?? true };
}

function hunksOf(base: string[], edited: string[], side: Side): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, edited)) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const open = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
    hunks.push({
      start: open?.start ?? start,
      end: at,
      lines: [...(open?.lines ?? []), ...(added ? value : [])],
      side,
    });
  }
  // Lines that were changed one for one are separate changes, so that a tick which both sides made is seen as one.
  return hunks.flatMap((hunk) =>
    hunk.lines.length === hunk.end - hunk.start
      ? hunk.lines.map((line, index) => ({
          start: hunk.start + index,
          end: hunk.start + index + 1,
          lines: [line],
          side,
        }))
      : hunk,
  );
}

/** Groups the hunks whose ranges share a line of the base, or that insert into the middle of another's range. */
function overlapping(hunks: Hunk[]): { start: number; end: number; hunks: Hunk[] }[] {
  const groups: ReturnType<typeof overlapping> = [];
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1);
    if (last && hunk.start < last.end) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else groups.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return groups;
}

function applied(base: string[], start: number, end: number, hunks: Hunk[]): string[] {
  const changed = hunks.flatMap((hunk, index) => [
    ...base.slice(hunks[index - 1]?.end ?? start, hunk.start),
    ...hunk.lines,
  ]);
  return [...changed, ...base.slice(hunks.at(-1)?.end ?? start, end)];
}
