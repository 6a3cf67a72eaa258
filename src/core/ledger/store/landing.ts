import fs from 'node:fs';
import path from 'node:path';
import { createOnce, readStored, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';

/** What the gate keeps about one claim's work. */
export const gateDir = ({ stateDir }: Location, work: string) => path.join(stateDir, 'gate', work);

export function removeGateFiles(location: Location, work: string): void {
  fs.rmSync(gateDir(location, work), { recursive: true, force: true });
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
    /** The tree to write them from, where that is not `after`: it has others' uncommitted lines too. */
    files?: string;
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
