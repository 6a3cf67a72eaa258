// Proposals wait here, a file each, until a package takes them along.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { createOnce, listFolder, readStored, storedText } from '../../../base/files/files';
import { ensureStateDir, type Location } from '../../../base/git/location';
import type { Proposal } from '../../../core/packages/rules/format';

export interface StoredProposal {
  proposal: Proposal;
  /** It gives the file's whole new content, so a later one of that sort replaces it. */
  whole: boolean;
  file: string;
}

const folderOf = ({ stateDir }: Location, work: string) => path.join(stateDir, 'proposals', work);

export const proposalNames = (location: Location, work: string): string[] =>
  listFolder(folderOf(location, work)).filter((name) => name.endsWith('.json'));

/** Oldest first. */
export function readProposals(location: Location, work: string): StoredProposal[] {
  return proposalNames(location, work)
    .sort()
    .map((name) => {
      const file = path.join(folderOf(location, work), name);
      const stored = readStored(file) as Omit<StoredProposal, 'file'> | undefined;
      if (!stored)
        throw new RemitError(
          'environment',
          'state_damaged',
          `The proposal in ${file} is damaged. Delete it and propose the change again.`,
        );
      return { proposal: stored.proposal, whole: stored.whole, file };
    });
}

export function addProposal(location: Location, work: string, proposal: Proposal, whole: boolean): void {
  // The names keep the order, also within one millisecond and when the clock is set back.
  const taken = listFolder(folderOf(location, work)).map((earlier) => Number.parseInt(earlier, 10) || 0);
  const name = `${Math.max(Date.now(), ...taken.map((time) => time + 1))}-${crypto.randomUUID()}.json`;
  createOnce(path.join(folderOf(location, work), name), storedText({ proposal, whole }));
}

export function removeProposal({ file }: StoredProposal): void {
  fs.rmSync(file, { force: true });
}

/** Text stays readable; anything else is kept exactly, in base64. */
export function contentProposal(
  file: string,
  base: Uint8Array | undefined,
  content: Uint8Array | undefined,
  executable?: boolean,
): Proposal {
  const encoding = [base, content].every((bytes) => bytes === undefined || isUtf8(bytes)) ? 'utf8' : 'base64';
  const encode = (bytes: Uint8Array | undefined) =>
    bytes === undefined ? null : Buffer.from(bytes).toString(encoding);
  return {
    path: file,
    base: encode(base),
    content: encode(content),
    encoding,
    ...(executable !== undefined && { executable }),
  };
}

/** A new folder for copies of work that is about to go. */
export function undoneFolder(location: Location): string {
  ensureStateDir(location);
  return path.join(location.stateDir, 'undone', new Date().toISOString().replace(/[:.]/g, '-'));
}
