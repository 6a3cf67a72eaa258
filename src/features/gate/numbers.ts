import { operands } from '../../base/text/text';
import { recordsOf } from '../../core/ledger/rules/claim';
import type { Snapshot } from '../../core/snapshot';
import { waitingPackageOf } from '../delivery/clashes';
import { numbersInPaths } from '../numbers/rules/counters';
import { finding, type Finding } from './rules/findings';
import { deliverAgain } from './rules/packageFindings';
import type { Submission } from './submission';

/** Numbers that the package adds, and that the target or an earlier package has for something else. */
export async function numberFindings(snapshot: Snapshot, submission: Submission): Promise<Finding[]> {
  const { location, claim, changes, rules, target } = submission;
  const counters = Object.entries(rules.integration.counters);
  if (counters.length === 0) return [];
  const touched = new Set(changes.map(({ path }) => path));
  const added = changes.filter(({ change }) => change === 'added').map(({ path }) => path);
  const others = [
    { name: target.name, paths: [...rules.files].filter((file) => !touched.has(file)) },
    ...(await earlierPackages(snapshot, submission)),
  ];

  return counters.flatMap(([name, counter]) => {
    const taken = others.flatMap((other) =>
      numbersInPaths(counter, other.paths, location).map((numbered) => ({ ...numbered, holder: other.name })),
    );
    const own = new Map(numbersInPaths(counter, added, location).map((numbered) => [numbered.entry, numbered]));
    return [...own.values()].flatMap(({ n, id, entry }) => {
      const twin = taken.find((other) => other.n === n && other.entry !== entry);
      if (!twin) return [];
      return finding(
        'duplicate_number',
        entry,
        `${entry} takes the number ${id}, which ${twin.holder} has for ${twin.entry}.`,
        `The owner takes another with "remit next ${operands([name])}", renames it and runs ${deliverAgain(claim.task)}.`,
      );
    });
  });
}

/** Of two waiting packages the earlier one keeps its number, so that one of them can land. */
async function earlierPackages(snapshot: Snapshot, { claim, delivery }: Submission) {
  const packages = snapshot.claims.map(async (other) => {
    const delivered = recordsOf(other, 'delivered').at(-1);
    if (!delivered || other.id === claim.id || other.target !== claim.target || delivered.at > delivery.createdAt)
      return [];
    const artifacts = (await waitingPackageOf(snapshot, other))?.artifacts ?? [];
    const added = artifacts.filter(({ change }) => change === 'added' || change === 'renamed');
    return { name: other.task, paths: added.map(({ path }) => path) };
  });
  return (await Promise.all(packages)).flat();
}
