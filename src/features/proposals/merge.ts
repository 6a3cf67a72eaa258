// Merges a change into a file that has moved on.
import { isUtf8 } from 'node:buffer';
import { fileAt } from '../../base/git/blobs';
import type { Location } from '../../base/git/location';
import { mergeTexts } from '../../base/git/merges';
import type { Merged } from '../../base/text/merged';
import type { Proposal } from '../../core/packages/rules/format';
import { mergeJson } from './rules/jsonMerge';
import { lineEndOf, mergeLines } from './rules/lineMerge';
import { isProse } from './rules/prose';

/** Undefined is an absent file. */
export type Content = Buffer | undefined;

export interface MergedFile {
  /** With conflict markers where it is not clean. */
  content: Content;
  clean: boolean;
}

export interface Applied extends MergedFile {
  /** Set where a proposal changes the file's mode. */
  executable?: boolean;
  /** The file as the last proposal has it. */
  proposed: Content;
}

/** Applies one file's proposals in their order. Those in prose change nothing. */
export async function applyProposals(
  location: Location,
  proposals: readonly Proposal[],
  current: Content,
): Promise<Applied> {
  let applied: Applied = { content: current, proposed: current, clean: true };
  for (const proposal of proposals) {
    if ('note' in proposal) continue;
    const [base, proposed] = [proposal.base, proposal.content].map((text) =>
      text === null ? undefined : Buffer.from(text, proposal.encoding),
    );
    const { content, clean } = await mergeFile(location, proposal.path, base, applied.content, proposed);
    applied = {
      content,
      proposed,
      clean: clean && applied.clean,
      executable: proposal.executable ?? applied.executable,
    };
  }
  return applied;
}

/** As `mergeFile`, for a file as three trees have it. */
export async function mergeFileIn(
  location: Location,
  path: string,
  trees: [base: string, current: string, proposed: string],
): Promise<MergedFile> {
  const [base, current, proposed] = await Promise.all(trees.map((tree) => fileAt(location, tree, path)));
  return mergeFile(location, path, base, current, proposed);
}

async function mergeFile(
  location: Location,
  path: string,
  base: Content,
  current: Content,
  proposed: Content,
): Promise<MergedFile> {
  const same = (a: Content, b: Content) => (a && b ? a.equals(b) : a === b);
  if (same(base, proposed) || same(current, proposed)) return { content: current, clean: true };
  const isText = [base, current, proposed].every((bytes) => !bytes || (isUtf8(bytes) && !bytes.includes(0)));
  if (!isText || !current || !proposed) {
    const clean = same(base, current);
    return { content: clean ? proposed : (current ?? proposed), clean };
  }
  const { text, clean } = await mergeText(
    location,
    path,
    base?.toString() ?? '',
    current.toString(),
    proposed.toString(),
  );
  return { content: Buffer.from(text), clean };
}

async function mergeText(
  location: Location,
  path: string,
  base: string,
  current: string,
  proposed: string,
): Promise<Merged> {
  const isAlike =
    lineEndOf(proposed) === lineEndOf(current) && proposed.startsWith('\ufeff') === current.startsWith('\ufeff');
  if (isProse(path) && !(base === current && isAlike)) return mergeLines(base, current, proposed);
  if (base === current) return { text: proposed, clean: true };
  // The proposal may come from a checkout with other line ends.
  const lineEnd = lineEndOf(current);
  const likeTarget = (text: string) => (lineEndOf(text) === lineEnd ? text : text.replace(/\r?\n/g, lineEnd));
  const merged = await mergeTexts(location, likeTarget(base), current, likeTarget(proposed));
  const byKeys = merged.clean ? undefined : mergeJson(base, current, proposed);
  return byKeys === undefined ? merged : { text: byKeys, clean: true };
}
