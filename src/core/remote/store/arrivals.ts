import { deletedSince } from '../../../base/git/history';
import type { Location } from '../../../base/git/location';
import { pathsIn } from '../../../base/git/trees';
import { DONE_FOLDER, isDoneBy } from '../../contracts/rules/done';
import { PLANS_FOLDER } from '../../contracts/rules/plans';
import type { Team } from '../rules/team';

const DAY_MS = 86_400_000;

/** The awaited tasks whose done records a branch holds, or held until somebody opened the task again. */
export async function arrivedOn(
  location: Location,
  branch: string,
  awaited: Team['awaited'],
  plans: ReadonlyMap<string, string>,
): Promise<string[]> {
  const earliest = awaited.reduce((time, { at }) => Math.min(time, Date.parse(at)), Date.now()) - DAY_MS;
  const listings = await Promise.all([
    pathsIn(location, branch, DONE_FOLDER, PLANS_FOLDER),
    deletedSince(location, branch, new Date(earliest), DONE_FOLDER),
  ]);
  const records = new Set(listings.flat().map((file) => file.normalize('NFC')));
  return awaited.map(({ task }) => task).filter((task) => isDoneBy(records, task, plans.get(task)));
}
