import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../../../package.json';
import { bestEffort, readText, replaceFile, statOf } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { combineContracts } from '../rules/combine';
import {
  type Contract,
  type Integration,
  INTEGRATION_FILE,
  NO_INTEGRATION,
  type Problem,
  type SharedArtifact,
} from '../rules/types';
import { findContractFiles } from './contractFiles';

/** What the files under `.remit/` say. */
export interface Rules {
  integration: Integration;
  contracts: readonly Contract[];
  /** Shared artifacts that contracts list, by task. */
  declaredShared: readonly { task: string; artifacts: SharedArtifact[] }[];
  problems: readonly Problem[];
  /** The folders that were searched for contracts, from the root. */
  folders: readonly string[];
  /** Lets the next read skip the files that have not changed. */
  parsed: ReadonlyMap<string, ParsedFile>;
}

interface ParsedFile {
  signature: string;
  contracts: Contract[];
  problems: Problem[];
}

/** The little that a passing hook call needs, kept apart so that it reads no contract. */
interface Summary {
  signature: string;
  integration: Integration;
  problems: Problem[];
  declaredShared: Rules['declaredShared'];
}

const MAX_BYTES_READ = 8 << 20;
const LONGEST_TASK_MS = 15;

/** Reads every contract, parsing only files that changed since `previous` or the cache on disk. */
export async function readRules(location: Location, previous?: Rules): Promise<Rules> {
  let yieldAt = Date.now() + LONGEST_TASK_MS;
  const cachedSummary = readCache(location, 'summary') as Summary | undefined;
  const head = await loadIntegration(location, cachedSummary);
  const known = previous?.parsed ?? new Map(readCache(location, 'contracts') as [string, ParsedFile][] | undefined);
  const { files, folders } = findContractFiles(location, head.integration.contracts);

  const parsed = new Map<string, ParsedFile>();
  let changed = files.length !== known.size;
  for (const file of files) {
    const signature = signatureOf(location, file);
    const cached = known.get(file);
    if (cached && signature !== UNSETTLED && cached.signature === signature) parsed.set(file, cached);
    else {
      parsed.set(file, { signature, ...(await parseFile(location, file)) });
      changed = true;
    }
    if (Date.now() < yieldAt) continue;
    await new Promise(setImmediate);
    yieldAt = Date.now() + LONGEST_TASK_MS;
  }

  const all = [...parsed.values()];
  const combined = combineContracts(
    all.flatMap(({ contracts }) => contracts),
    head.integration,
  );
  const declaredShared = combined.contracts
    .filter(({ terms }) => terms.sharedArtifacts.length > 0)
    .map(({ terms }) => ({ task: terms.id, artifacts: terms.sharedArtifacts }));
  const summary: Summary = { ...head, declaredShared };
  if (changed || !cachedSummary) writeCache(location, 'contracts', [...parsed]);
  if (JSON.stringify(summary) !== JSON.stringify(cachedSummary)) writeCache(location, 'summary', summary);

  const problems = [...head.problems, ...all.flatMap((file) => file.problems), ...combined.problems];
  return { integration: head.integration, contracts: combined.contracts, declaredShared, problems, folders, parsed };
}

/**
 * The rules without their contracts, or undefined when the cache cannot answer. A shared artifact that only an
 * unclaimed contract lists is known here once anything has read the contracts.
 */
export function readRulesSummary(location: Location): Rules | undefined {
  const summary = readCache(location, 'summary') as Summary | undefined;
  if (!isFresh(summary, signatureOf(location, INTEGRATION_FILE))) return undefined;
  const { integration, problems, declaredShared } = summary;
  return { integration, problems, declaredShared, contracts: [], folders: [], parsed: new Map() };
}

const isFresh = (summary: Summary | undefined, signature: string): summary is Summary =>
  signature !== UNSETTLED && summary?.signature === signature;

async function loadIntegration(
  location: Location,
  cached: Summary | undefined,
): Promise<Omit<Summary, 'declaredShared'>> {
  const signature = signatureOf(location, INTEGRATION_FILE);
  if (signature === ABSENT) return { signature, integration: NO_INTEGRATION, problems: misnamedIntegration(location) };
  if (isFresh(cached, signature)) return { signature, integration: cached.integration, problems: cached.problems };
  const content = loadFile(location, INTEGRATION_FILE);
  if (!(content instanceof Uint8Array)) return { signature, integration: NO_INTEGRATION, problems: [content] };
  const { parseIntegration } = await import('../rules/parse');
  return { signature, ...parseIntegration(content, location) };
}

function misnamedIntegration({ root }: Location): Problem[] {
  return ['.remit/integration.yml', '.remit/integration.json']
    .filter((file) => statOf(path.join(root, file)))
    .map((file) => ({
      file,
      line: 1,
      severity: 'error',
      code: 'misnamed_file',
      message: `Remit does not read this file. Rename it to ${INTEGRATION_FILE}.`,
    }));
}

async function parseFile(location: Location, file: string): Promise<Omit<ParsedFile, 'signature'>> {
  const content = loadFile(location, file);
  if (!(content instanceof Uint8Array)) return { contracts: [], problems: [content] };
  const { parseContracts } = await import('../rules/parse');
  return parseContracts(file, content, location);
}

function loadFile({ root }: Location, file: string): Uint8Array | Problem {
  let cause: string;
  try {
    const stats = fs.statSync(path.join(root, file));
    if (stats.isFile() && stats.size <= MAX_BYTES_READ) return fs.readFileSync(path.join(root, file));
    cause = stats.isFile() ? 'it is far too large for a contract' : 'it is not a regular file';
  } catch (error) {
    cause = (error as Error).message;
  }
  return {
    file,
    line: 1,
    severity: 'error',
    code: 'unreadable_file',
    message: `Remit cannot read this file: ${cause}. Mend it or move it away.`,
  };
}

const ABSENT = 'absent';
/** A file that changed just now could change again within the clock's resolution and look the same. */
const UNSETTLED = 'unsettled';
export const CLOCK_RESOLUTION_MS = 25;

function signatureOf({ root }: Location, file: string): string {
  const stats = statOf(`${root}/${file}`);
  if (!stats) return ABSENT;
  return Math.abs(Date.now() - stats.ctimeMs) < CLOCK_RESOLUTION_MS
    ? UNSETTLED
    : `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

const cacheFile = ({ localDir }: Location, name: string) => path.join(localDir, `${name}.cache`);

/** A cache that is damaged, or from another release or place, is simply not used. */
export function readCache(location: Location, name: string): unknown {
  try {
    const cache = JSON.parse(readText(cacheFile(location, name)) ?? '{}') as Record<string, unknown>;
    return cache.version === version && cache.root === location.root ? cache.value : undefined;
  } catch {
    return undefined;
  }
}

/** Reading never makes the state folder: a repository where nobody has claimed anything stays as it is. */
export function writeCache(location: Location, name: string, value: unknown): void {
  if (!statOf(location.stateDir)) return;
  bestEffort(() => replaceFile(cacheFile(location, name), JSON.stringify({ version, root: location.root, value })));
}
