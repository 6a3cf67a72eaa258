// A claim whose worktree lacks its contract.
import path from 'node:path';
import { createOnce } from '../../base/files/files';
import { readCloneId } from '../../base/git/location';
import { operands, option } from '../../base/text/text';
import { newContractFile } from '../../core/contracts/rules/done';
import { newContractText } from '../../core/contracts/rules/edit';
import type { Terms } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { contractOf, type Snapshot } from '../../core/snapshot';

/** The commands that a contract with these terms would have Remit run. */
const commandsOf = ({ acceptance, sharedArtifacts }: Terms) => [
  ...acceptance.flatMap((item) => (item.kind === 'run' ? item.command : [])),
  ...sharedArtifacts.flatMap(({ regenerate }) => regenerate ?? []),
];

/** No command may come from a teammate's events, so terms that hold one must have been read from a file of this clone. */
const mayRestore = ({ ledger, location }: Snapshot, claim: Claim) =>
  commandsOf(claim.terms).length === 0 ||
  (!ledger.team && claim.clone === readCloneId(location) && claim.supersedes.length === 0);

/** The step that gives the claim a contract again. */
export function howToRestore(snapshot: Snapshot, claim: Claim): string {
  const { task, terms, contractFile } = claim;
  if (mayRestore(snapshot, claim))
    return `Run "remit amend ${option('--task', task)}" to write it again from the claim.`;
  const options = terms.acceptance.map((item) =>
    item.kind === 'run'
      ? option('--run', item.command)
      : item.kind === 'check'
        ? option('--check', item.name)
        : option('--review', item.text),
  );
  const words = operands([task, ...terms.exclusivePaths], [option('--owner', terms.owner), ...options].join(' '));
  return `Restore ${contractFile}. Or, if you trust its commands, write it anew with "remit new ${words}".`;
}

/** Writes a missing contract from the claim's terms, and gives its file. It overwrites nothing. */
export function restoreContract(snapshot: Snapshot, claim: Claim): string | undefined {
  if (contractOf(snapshot, claim.task) || !mayRestore(snapshot, claim)) return undefined;
  const file = newContractFile(claim.task);
  return createOnce(path.join(snapshot.location.root, file), newContractText(claim.terms)) ? file : undefined;
}
