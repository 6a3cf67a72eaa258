// Remit's one cache. With it a hook call need not load the parser, which would double its time.
import path from 'node:path';
import { version } from '../../../../package.json';
import { bestEffort, readText, replaceFile, statOf } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import type { Contract, Integration, Problem } from '../rules/types';

/** A change of its format needs a new name, since builds of one version may share a repository. */
export const CACHE_FILE = 'rules2.cache';

/** What each file said when it was last parsed. Every read compares the signatures with the disk. */
export interface ParsedRules {
  integration: ParsedIntegration;
  files: readonly ParsedContracts[];
}

export interface ParsedIntegration {
  signature: string;
  integration: Integration;
  problems: Problem[];
}

export interface ParsedContracts {
  file: string;
  signature: string;
  contracts: Contract[];
  problems: Problem[];
}

/** A cache that is damaged, or from another release or place, is simply not used. */
export function readCache({ localDir, root }: Location): ParsedRules | undefined {
  try {
    const cache = JSON.parse(readText(path.join(localDir, CACHE_FILE)) ?? '{}') as Record<string, unknown>;
    return cache.version === version && cache.root === root ? (cache.parsed as ParsedRules) : undefined;
  } catch {
    return undefined;
  }
}

/** Reading never makes the state folder: a repository where nobody has claimed anything stays as it is. */
export function writeCache({ stateDir, localDir, root }: Location, parsed: ParsedRules): void {
  if (!statOf(stateDir)) return;
  bestEffort(() => replaceFile(path.join(localDir, CACHE_FILE), JSON.stringify({ version, root, parsed })));
}
