// Who the contracts name for which paths, cached apart from their other terms so that a refusal stays quick.
import { statOf } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { covers } from '../../../base/paths/match';
import { type Contract, INTEGRATION_FILE, NO_TERMS } from '../rules/types';
import { CLOCK_RESOLUTION_MS, readCache, type Rules, writeCache } from './contracts';

interface Outline {
  /** Every file and folder that the contracts were read from, and the time of its last change. */
  sources: string[];
  times: number[];
  contracts: [id: string, owner: string, exclusivePaths: string[], file: string, line: number][];
}

export interface ContractOutline {
  /** The contracts that covered a path. Of their terms they have only `id`, `owner` and `exclusivePaths`. */
  covering(path: string): Contract[];
  /** Whether these files are as they were; by default, all that the contracts came from. */
  isFresh(files?: readonly string[]): boolean;
}

export function readOutline(location: Location): ContractOutline | undefined {
  const outline = readCache(location, 'outline') as Outline | undefined;
  if (!outline) return undefined;
  const { sources, times, contracts } = outline;
  let allFresh: boolean | undefined;
  return {
    covering: (path) =>
      contracts
        .filter((contract) => covers(contract[2], path, location))
        .map(([id, owner, exclusivePaths, file, line]) => ({
          terms: { ...NO_TERMS, id, owner, exclusivePaths },
          file,
          line,
        })),
    isFresh: (files) =>
      files?.every((file) => changedAt(location, file) === times[sources.indexOf(file)]) ??
      (allFresh ??= sources.every((file, index) => changedAt(location, file) === times[index])),
  };
}

/** `readAt` is when the reading of `rules` began. A file that changed around then may have been read as it was before. */
export function writeOutline(location: Location, rules: Rules, readAt: number): void {
  const sources = [INTEGRATION_FILE, ...rules.folders, ...rules.parsed.keys()];
  const times = sources.map((source) => changedAt(location, source));
  if (times.some((time) => time > readAt - CLOCK_RESOLUTION_MS)) return;
  const contracts = rules.contracts.map(({ terms, file, line }) => [
    terms.id,
    terms.owner,
    terms.exclusivePaths,
    file,
    line,
  ]);
  writeCache(location, 'outline', { sources, times, contracts });
}

const changedAt = ({ root }: Location, source: string) => statOf(`${root}/${source}`)?.ctimeMs ?? 0;
