// What the gate keeps in local files.
import fs from 'node:fs';
import path from 'node:path';
import { createOnce, readBytes, readStored, replaceFile, storedText } from '../../../base/files/files';
import { sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';
import type { Verification } from '../../../core/packages/rules/format';
import type { Finding } from '../rules/findings';

const folderOf = ({ stateDir }: Location, work: string) => path.join(stateDir, 'gate', work);

/** What came of the commands that the gate last ran for a task. */
export interface GateRun {
  package: string;
  /** The merged result that they started from. The run says nothing of any other. */
  merged: string | null;
  /** That result with its shared artifacts regenerated. Null when findings kept the global checks from running. */
  tree: string | null;
  findings: Finding[];
  globalChecks: Verification[];
}

const runFile = (location: Location, work: string) => path.join(folderOf(location, work), 'run.json');

export const readRun = (location: Location, work: string) => readStored(runFile(location, work)) as GateRun | undefined;

export function writeRun(location: Location, work: string, run: GateRun): void {
  replaceFile(runFile(location, work), storedText(run));
}

/** Keeps the content that an integrator settled on, and gives the hash by which the ledger names it. */
export function writeSettlement(location: Location, work: string, content: Uint8Array): string {
  const hash = sha256(content);
  createOnce(path.join(folderOf(location, work), hash), content);
  return hash;
}

export function readSettlement(location: Location, work: string, hash: string): Buffer | undefined {
  const content = readBytes(path.join(folderOf(location, work), hash));
  return content && sha256(content) === hash ? content : undefined;
}

/** Where the integrator edits a shared artifact. Its folder is named for what it is settled against. */
export const draftFile = (location: Location, work: string, against: string, file: string): string =>
  path.join(folderOf(location, work), `draft-${against.slice(0, 12)}`, path.basename(file));

export function removeGateFiles(location: Location, work: string): void {
  fs.rmSync(folderOf(location, work), { recursive: true, force: true });
}

/** An integration that was left in a checkout with no commit: the target's tree before it and after it. */
export interface Uncommitted {
  task: string;
  before: string;
  after: string;
}

const uncommittedFile = ({ localDir }: Location) => path.join(localDir, 'uncommitted.json');

export function readUncommitted(checkout: Location): Uncommitted[] {
  return (readStored(uncommittedFile(checkout)) as { integrations: Uncommitted[] } | undefined)?.integrations ?? [];
}

export function writeUncommitted(checkout: Location, integrations: readonly Uncommitted[]): void {
  if (integrations.length === 0) fs.rmSync(uncommittedFile(checkout), { force: true });
  else replaceFile(uncommittedFile(checkout), storedText({ integrations }));
}

/** An integration that has begun to land. It holds all that is needed to undo it. */
export interface Landing {
  task: string;
  work: string;
  package: string;
  /** The target's tree before and after. */
  before: string;
  after: string;
  /** The move of the target. None when the result is left uncommitted. */
  move?: { ref: string; from?: string; to: string };
  checkout?: {
    root: string;
    /** The files to write, and a tree that holds what they were. */
    writes: string[];
    disk: string;
    /** A tree that holds what was staged for the paths that change. */
    index: string;
  };
}

const landingFile = ({ stateDir }: Location) => path.join(stateDir, 'gate', 'landing.json');

export const readLanding = (location: Location) => readStored(landingFile(location)) as Landing | undefined;

/** It is on disk before this returns. */
export function writeLanding(location: Location, landing: Landing): void {
  removeLanding(location);
  createOnce(landingFile(location), storedText(landing));
}

export function removeLanding(location: Location): void {
  fs.rmSync(landingFile(location), { force: true });
}
