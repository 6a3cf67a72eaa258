import type { Location } from '../../../base/git/location';
import { runGit } from '../../../base/git/run';
import { DONE_FOLDER, doneRecordPath } from '../../contracts/rules/done';
import type { Team } from '../rules/team';

const DAY_MS = 86_400_000;

/** The awaited tasks whose done records a branch holds, or held until somebody opened the task again. */
export async function arrivedOn(location: Location, branch: string, awaited: Team['awaited']): Promise<string[]> {
  const earliest = awaited.reduce((time, { at }) => Math.min(time, Date.parse(at)), Date.now()) - DAY_MS;
  const deletions = [
    'log',
    '--format=',
    '--no-renames',
    '--diff-filter=D',
    `--since=${new Date(earliest).toISOString()}`,
  ];
  // A branch with no commit makes both fail, and holds no record.
  const listings = await Promise.all(
    [['ls-tree'], deletions].map((start) =>
      runGit(location, [...start, '-z', '--name-only', branch, '--', `${DONE_FOLDER}/`]),
    ),
  );
  const records = new Set(listings.flatMap(({ stdout }) => stdout.toString().normalize('NFC').split('\0')));
  return awaited.map(({ task }) => task).filter((task) => records.has(doneRecordPath(task)));
}
