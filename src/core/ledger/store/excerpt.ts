// A hook call concerns a few claims, and parsing all the others would be half of its cost.
import path from 'node:path';
import { version } from '../../../../package.json';
import { bestEffort, listFolder, readBytes, replaceFile, statOf } from '../../../base/files/files';
import { type Location, readWorktreeId } from '../../../base/git/location';
import { comparable, literalPrefix } from '../../../base/paths/spelling';
import type { Claim } from '../rules/claim';
import type { LedgerState } from '../rules/state';
import { ledgerDir } from './layout';
import { readLedger } from './read';

/** What a caller needs the claims for. */
export interface Concern {
  /** Tasks, and ids of claims, present or superseded. */
  names: readonly (string | undefined)[];
  /** From the root. */
  paths: readonly string[];
}

/** The first line of the cache. The claims follow it. */
interface Index {
  signature: string;
  rest: Omit<LedgerState, 'claims'>;
  /** For each claim: its size, its names, and text that starts every path it bears on. */
  claims: [bytes: number, names: string[], prefixes: string[]][];
}

const FEW_CLAIMS = 16;

/** The ledger with at least the claims that bear on `concern`. Verdicts on its paths are as with the whole ledger. */
export function readLedgerExcerpt(location: Location, concern: Concern): LedgerState {
  const file = path.join(location.localDir, 'claims.cache');
  // Taken before the ledger is read, so a cache can seem older than it is, but never newer.
  const signature = signatureOf(location);
  const cached = excerptOf(readBytes(file), signature, location, concern);
  if (cached) return cached;
  const ledger = readLedger(location.stateDir);
  if (ledger.claims.length > FEW_CLAIMS) bestEffort(() => replaceFile(file, cacheText(location, ledger, signature)));
  return ledger;
}

function excerptOf(cache: Buffer | undefined, signature: string, location: Location, concern: Concern) {
  if (!cache) return undefined;
  const paths = concern.paths.map((file) => comparable(file, location));
  try {
    let end = cache.indexOf('\n') + 1;
    const index = JSON.parse(cache.toString('utf8', 0, end)) as Index;
    if (index.signature !== signature) return undefined;
    const claims: Claim[] = [];
    for (const entry of index.claims) {
      const start = end;
      end += entry[0];
      const bears =
        entry[1].some((name) => name === ALWAYS || concern.names.includes(name)) ||
        entry[2].some((prefix) => paths.some((file) => file.startsWith(prefix)));
      if (bears) claims.push(JSON.parse(cache.toString('utf8', start, end)) as Claim);
    }
    return { ...index.rest, claims };
  } catch {
    // A damaged cache is simply not used.
    return undefined;
  }
}

const ALWAYS = '';

function cacheText(location: Location, { claims, ...rest }: LedgerState, signature: string): string {
  // A linked worktree's own claims tell whether it is a task worktree.
  const worktree = readWorktreeId(location.localDir);
  const here = claims.filter((claim) => location.kind === 'linked' && claim.worktree === worktree);
  const entries = claims.map((claim) => {
    const { id, task, supersedes, terms } = claim;
    const line = `${JSON.stringify(claim)}\n`;
    const names = here.includes(claim) || terms.sharedArtifacts.length > 0 ? [ALWAYS] : [task, id, ...supersedes];
    const prefixes = terms.exclusivePaths
      .filter((pattern) => !pattern.startsWith('!'))
      .map((pattern) => literalPrefix(pattern, location));
    return { line, entry: [Buffer.byteLength(line), names, prefixes] satisfies Index['claims'][number] };
  });
  // Only a sync needs the team's own copy of every claim.
  const team = rest.team && { ...rest.team, agreed: undefined };
  const index: Index = { signature, rest: { ...rest, team }, claims: entries.map(({ entry }) => entry) };
  return `${JSON.stringify(index)}\n${entries.map(({ line }) => line).join('')}`;
}

/** Events are only ever added, each under a new name. Sizes and times show a file that was damaged or mended. */
function signatureOf({ stateDir, ignoreCase }: Location): string {
  const folder = ledgerDir(stateDir);
  const files = listFolder(folder).map((name) => {
    const stats = statOf(`${folder}/${name}`);
    return `${name} ${stats?.size ?? 0} ${Math.round(stats?.ctimeMs ?? 0)}`;
  });
  return [version, ignoreCase, ...files].join();
}
