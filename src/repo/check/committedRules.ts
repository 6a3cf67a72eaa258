import { combineContracts } from '../../model/contracts/combine';
import {
  type Contract,
  type Integration,
  INTEGRATION_FILE,
  NO_INTEGRATION,
  type Problem,
  TASKS_FOLDER,
} from '../../model/contracts/types';
import { DONE_FOLDER } from '../../model/done';
import { covers } from '../../model/paths/match';
import { gitBytes, gitFields } from '../git';
import type { Location } from '../location';

/** What the files under `.remit/` say in one commit. */
export interface CommittedRules {
  integration: Integration;
  contracts: Contract[];
  problems: Problem[];
  /** From the root. */
  doneRecords: Set<string>;
}

/** With `given`, the commit's own `integration.yaml` is not read. */
export async function readCommittedRules(
  location: Location,
  commit: string,
  given?: Integration,
): Promise<CommittedRules> {
  const { parseContracts, parseIntegration } = await import('../../model/contracts/parse');
  const files = (await gitFields(location, ['ls-tree', '-r', '-z', commit])).flatMap((entry) => {
    const [, oid, file] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return oid && file ? [{ oid, file: file.normalize('NFC') }] : [];
  });

  const [own] = given
    ? []
    : await readBlobs(
        location,
        files.filter(({ file }) => file === INTEGRATION_FILE),
      );
  const head = own ? parseIntegration(own.content, location) : { integration: given ?? NO_INTEGRATION, problems: [] };
  const holdsContracts = (file: string) =>
    /\.(ya?ml|json|md)$/i.test(file) &&
    (file.startsWith(`${TASKS_FOLDER}/`) || covers(head.integration.contracts, file, location));
  const sources = await readBlobs(
    location,
    files.filter(({ file }) => holdsContracts(file)),
  );
  const parsed = sources.map(({ file, content }) => parseContracts(file, content, location));
  const combined = combineContracts(
    parsed.flatMap(({ contracts }) => contracts),
    head.integration,
  );
  return {
    integration: head.integration,
    contracts: combined.contracts,
    problems: [head, ...parsed, combined].flatMap(({ problems }) => problems),
    doneRecords: new Set(files.map(({ file }) => file).filter((file) => file.startsWith(`${DONE_FOLDER}/`))),
  };
}

/** Any number of blobs, with one process. */
async function readBlobs(location: Location, files: readonly { oid: string; file: string }[]) {
  const output = await gitBytes(location, ['cat-file', '--batch=%(objectsize)'], {
    input: files.map(({ oid }) => `${oid}\n`).join(''),
  });
  let offset = 0;
  return files.map(({ file }) => {
    const start = output.indexOf('\n', offset) + 1;
    const end = start + Number(output.toString('latin1', offset, start));
    offset = end + 1;
    return { file, content: output.subarray(start, end) };
  });
}
