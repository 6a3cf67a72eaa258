import type { Contract, Integration } from '../contracts/types';
import { allSharedArtifacts } from '../ownership';
import type { DiskFacts } from '../paths/overlap';

/** What the rest of the workspace holds, as it was last saved. */
export interface AuthoringContext {
  root: string;
  /** Those of the file that is being edited are ignored: its text speaks for them. */
  contracts: readonly Contract[];
  integration: Integration;
  /** Every file, from the root. Pass the same array until it changes, since an index of it is kept. */
  files: readonly string[];
  ignoreCase: boolean;
  disk: DiskFacts;
  isDone(task: string): boolean;
}

/** The patterns of all shared artifacts. */
export function sharedPatterns(integration: Integration, contracts: readonly Contract[]): string[] {
  return allSharedArtifacts(
    integration,
    contracts.flatMap(({ terms }) => terms.sharedArtifacts),
  ).map(({ path }) => path);
}
