import fs from 'node:fs';
import path from 'node:path';
import { readBytes } from '../../base/files/files';
import { peekAtCheckout } from '../../base/git/checkouts';
import { hasObject } from '../../base/git/history';
import { locate, type Location } from '../../base/git/location';
import { TASKS_FOLDER } from '../../core/contracts/rules/types';
import { type Claim, recordsOf } from '../../core/ledger/rules/claim';
import { locationOf, type Snapshot } from '../../core/snapshot';
import { asRemit } from '../journal/forTasks';
import { isSpareContract, returnContract } from './store/contractCopies';

/** The checkout of a claim's target, into which its work will be pulled. */
function homeOf({ location }: Snapshot, claim: Claim): Location | undefined {
  const root = location.kind === 'plain' ? undefined : peekAtCheckout(location, claim.target);
  return root === undefined ? undefined : locate(root, location.trusted);
}

/** Leaves an uncommitted contract only in the claim's worktree, from where it travels with the work. */
export async function moveContractToClaim(snapshot: Snapshot, claim: Claim): Promise<void> {
  const [home, there] = [homeOf(snapshot, claim), locationOf(snapshot, claim)];
  if (!home || !there || home.root === there.root) return;
  const file = claim.contractFile;
  if (await isSpareContract(home, file, readBytes(path.join(there.root, file))))
    await asRemit(home, [file], () => fs.rmSync(path.join(home.root, file)));
}

/** A task that is released must be found where tasks are claimed from. */
export async function moveContractHome(snapshot: Snapshot, claim: Claim): Promise<void> {
  const [home, there] = [homeOf(snapshot, claim), locationOf(snapshot, claim)];
  const file = claim.contractFile;
  if (!home?.trusted || !there || home.root === there.root || !file.startsWith(`${TASKS_FOLDER}/`)) return;
  // One that is on its way in a pull request comes with that.
  if (recordsOf(claim, 'finished').length > 0) return;
  // One that the target had when the task started was deleted there on purpose.
  if (!(await hasObject(there, `${claim.base}:${file}`))) returnContract(there, home, file);
}
