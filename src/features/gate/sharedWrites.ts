import { isUtf8 } from 'node:buffer';
import { sha256 } from '../../base/files/hashes';
import { fileAt } from '../../base/git/blobs';
import { mergeTexts } from '../../base/git/merges';
import type { Merged } from '../../base/text/merged';
import { operands } from '../../base/text/text';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { recordsOf } from '../../core/ledger/rules/claim';
import type { Proposal } from '../../core/packages/rules/format';
import type { Location } from '../../core/snapshot';
import { type Finding, finding } from './rules/findings';
import { mergeJson } from './rules/jsonMerge';
import { lineEndOf, mergeLines } from './rules/lineMerge';
import { isProse } from './rules/prose';
import { readSettlement } from './store/files';
import { hashOf, type Submission } from './submission';

/** Undefined is an absent file. */
type Content = Buffer | undefined;

/** What becomes of one shared artifact that a package has proposals for. */
export interface SharedWrite {
  path: string;
  /** Only `merged` and `settled` give content that may land. */
  state: 'merged' | 'settled' | 'regenerated' | 'clash' | 'unsettled';
  /** The file on the target. */
  current: Content;
  /** The result, with conflict markers where the proposals clash. */
  content: Content;
  /** Set where a proposal changes the file's mode. */
  executable?: boolean;
  /** The file as the last proposal has it. */
  proposed: Content;
  /** The proposals in prose. */
  notes: string[];
  /** Names the target's content and the proposals. A settlement counts only against the same. */
  against: string;
}

export function readSharedWrites(submission: Submission): Promise<SharedWrite[]> {
  const paths = new Set(submission.delivery.sharedWrites.map(({ path }) => path));
  return Promise.all([...paths].map((path) => readSharedWrite(submission, path)));
}

export function sharedWriteFindings({ claim, target }: Submission, writes: readonly SharedWrite[]): Finding[] {
  return writes.flatMap(({ path, state, notes }) => {
    const next = `Settle it with "remit settle ${operands([claim.task, path])}".`;
    if (state === 'clash')
      return finding(
        'shared_write_clash',
        path,
        `The proposal for ${path} changes what ${target.name} has changed too.`,
        next,
      );
    if (state !== 'unsettled') return [];
    const message =
      notes.length > 0
        ? `A proposal for ${path} is in prose: ${notes.join(' ')}`
        : `The proposal for ${path} changes the gate's own rules, so it is never applied unread.`;
    return finding('proposal_unsettled', path, message, next);
  });
}

async function readSharedWrite(submission: Submission, path: string): Promise<SharedWrite> {
  const { location, claim, delivery, target, ownership, regenerated } = submission;
  const proposals: Proposal[] = delivery.sharedWrites.filter((proposal) => proposal.path === path);
  const current = await fileAt(location, target.tree, path);
  let [content, proposed] = [current, current];
  let clean = true;
  let executable: boolean | undefined;
  for (const proposal of proposals) {
    if ('note' in proposal) continue;
    const [base, edited] = [proposal.base, proposal.content].map((text) =>
      text === null ? undefined : Buffer.from(text, proposal.encoding),
    );
    const merged = await mergeFile(location, path, base, content, edited);
    [content, proposed] = [merged.content, edited];
    clean &&= merged.clean;
    executable = proposal.executable ?? executable;
  }
  const notes = proposals.flatMap((proposal) => ('note' in proposal ? proposal.note : []));
  const against = hashOf(path, current && sha256(current), proposals);
  const write = { path, current, content, executable, proposed, notes, against };

  if (regenerated.some((artifact) => ownership.covers([artifact.path], path)))
    return { ...write, state: 'regenerated', content: current };
  const result = recordsOf(claim, 'settled').findLast((record) => record.against === against)?.result;
  const settled = result ? readSettlement(location, claim.work, result) : undefined;
  if (settled ?? result === null) return { ...write, state: 'settled', content: settled };
  if (!clean) return { ...write, state: 'clash' };
  return { ...write, state: notes.length > 0 || ownership.covers([INTEGRATION_FILE], path) ? 'unsettled' : 'merged' };
}

async function mergeFile(
  location: Location,
  path: string,
  base: Content,
  current: Content,
  proposed: Content,
): Promise<{ content: Content; clean: boolean }> {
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
  if (isProse(path)) return mergeLines(base, current, proposed);
  if (base === current) return { text: proposed, clean: true };
  // The proposal may come from a checkout with other line ends.
  const lineEnd = lineEndOf(current);
  const likeTarget = (text: string) => (lineEndOf(text) === lineEnd ? text : text.replace(/\r?\n/g, lineEnd));
  const merged = await mergeTexts(location, likeTarget(base), current, likeTarget(proposed));
  const byKeys = merged.clean ? undefined : mergeJson(base, current, proposed);
  return byKeys === undefined ? merged : { text: byKeys, clean: true };
}
