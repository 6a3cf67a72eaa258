import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { readBytes, replaceFile } from '../../base/files/files';
import { fileAt } from '../../base/git/blobs';
import { claimHere, type Context } from '../../core/context';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Proposal } from '../../core/packages/rules/format';
import { noteEdits } from '../edits/note';
import { addProposal, contentProposal, readProposals, removeProposal } from './store/proposals';

/** Proposes, in prose, a change for the integrator to make. */
export function proposeNote(context: Context, file: string, note: string): Promise<Proposal> {
  if (!note.trim()) throw new RemitError('input', 'note_missing', 'The note is empty. Say what should change.');
  return store(context, { path: file, note }, false);
}

/** Proposes the file's whole new content, in place of any content proposed that way before. The file is not touched. */
export function proposeContent(context: Context, file: string, content: Uint8Array): Promise<Proposal> {
  return store(context, changeOf(file, readBytes(path.join(context.snapshot.location.root, file)), content), true);
}

/** Turns the change on disk into a proposal and puts the file back: to `before` where that is known, or else to HEAD. */
export async function proposeChange(
  context: Context,
  file: string,
  before?: { content: Uint8Array | undefined },
): Promise<Proposal> {
  const { location } = context.snapshot;
  const claim = proposer(context, file);
  const absolute = path.join(location.root, file);
  const base = before ? before.content : await fileAt(location, 'HEAD', file);
  const proposal = await store(context, changeOf(file, base, readBytes(absolute)), false);
  if (base === undefined) fs.rmSync(absolute);
  else replaceFile(absolute, base);
  noteEdits({ ...context, caller: { ...context.caller, claim } }, [file], { undone: true });
  return proposal;
}

/** Takes back this task's proposals for a file, and gives them. */
export function withdrawProposals(context: Context, file: string): Proposal[] {
  const stored = readProposals(context.snapshot.location, claimHere(context).work).filter(
    ({ proposal }) => proposal.path === file,
  );
  if (stored.length === 0) throw new RemitError('input', 'no_proposal', `This task has no proposal for ${file}.`);
  stored.forEach(removeProposal);
  return stored.map(({ proposal }) => proposal);
}

export function proposalsOf({ snapshot }: Pick<Context, 'snapshot'>, claim: Claim): Proposal[] {
  return readProposals(snapshot.location, claim.work).map(({ proposal }) => proposal);
}

async function store(context: Context, proposal: Proposal, whole: boolean): Promise<Proposal> {
  const { location } = context.snapshot;
  const claim = await recordOn(context, proposer(context, proposal.path), { type: 'proposed', path: proposal.path });
  const replaced = readProposals(location, claim.work).filter(
    (stored) =>
      (whole && stored.whole && stored.proposal.path === proposal.path) ||
      JSON.stringify(stored.proposal) === JSON.stringify(proposal),
  );
  addProposal(location, claim.work, proposal, whole);
  replaced.forEach(removeProposal);
  return proposal;
}

function proposer(context: Context, file: string): Claim {
  const claim = claimHere(context);
  if (context.snapshot.ownership.isShared(file)) return claim;
  throw new RemitError(
    'refused',
    'shared_artifact_not_declared',
    `${file} is not a shared artifact, so it takes no proposal. "remit who" tells whose it is.`,
  );
}

function changeOf(file: string, base: Uint8Array | undefined, content: Uint8Array | undefined): Proposal {
  if (base && content ? Buffer.compare(base, content) === 0 : base === content) {
    throw new RemitError(
      'input',
      'nothing_to_propose',
      `That changes nothing in ${file}. Edit it first, or pass --from FILE or --note TEXT.`,
    );
  }
  return contentProposal(file, base, content);
}
