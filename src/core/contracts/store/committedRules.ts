import { readBlobs } from '../../../base/git/blobs';
import type { Location } from '../../../base/git/location';
import { entriesIn } from '../../../base/git/trees';
import { covers } from '../../../base/paths/match';
import { combineContracts } from '../rules/combine';
import { isDoneBy, withoutDonePlans } from '../rules/done';
import { parseContracts, parseIntegration } from '../rules/parse';
import { plansAmong } from '../rules/plans';
import {
  type Contract,
  type Integration,
  INTEGRATION_FILE,
  NO_INTEGRATION,
  type Problem,
  TASKS_FOLDER,
} from '../rules/types';

/** What the files under `.remit/` say in one commit or tree. */
export interface CommittedRules {
  integration: Integration;
  contracts: Contract[];
  problems: Problem[];
  /** Every file of the tree, from the root. */
  files: ReadonlySet<string>;
  isDone(task: string): boolean;
}

interface IntegrationSource {
  /** Used in place of the tree's own `integration.yaml`. */
  instead?: Integration;
  /** The content to read when the tree has none. */
  otherwise?: Uint8Array;
}

export async function readCommittedRules(
  location: Location,
  tree: string,
  { instead, otherwise }: IntegrationSource = {},
): Promise<CommittedRules> {
  const entries = (await entriesIn(location, tree))
    .filter(({ mode }) => mode.startsWith('100'))
    .map(({ oid, path }) => ({ oid, path: path.normalize('NFC') }));
  const read = (wanted: typeof entries) =>
    readBlobs(
      location,
      wanted.map(({ oid }) => oid),
    );

  const [source = otherwise] = instead ? [] : await read(entries.filter(({ path }) => path === INTEGRATION_FILE));
  const head = source ? parseIntegration(source, location) : { integration: instead ?? NO_INTEGRATION, problems: [] };
  const places = [`${TASKS_FOLDER}/`, ...head.integration.contracts];
  const sources = entries.filter(({ path }) => /\.(ya?ml|json|md)$/i.test(path) && covers(places, path, location));
  const parsed = (await read(sources)).map((content, index) =>
    parseContracts(sources[index]?.path ?? '', content ?? '', location),
  );
  const combined = combineContracts(
    parsed.flatMap(({ contracts }) => contracts),
    head.integration,
  );
  const files = new Set(entries.map(({ path }) => path));
  const plans = plansAmong(sources.map(({ path }) => path));
  return {
    integration: head.integration,
    contracts: combined.contracts,
    problems: withoutDonePlans(
      [head, ...parsed, combined].flatMap(({ problems }) => problems),
      files,
    ),
    files,
    isDone: (task) => isDoneBy(files, task, plans.get(task)),
  };
}
