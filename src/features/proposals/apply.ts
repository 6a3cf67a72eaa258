import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { readBytes, replaceFile, setExecutable } from '../../base/files/files';
import { oneLine, operands, option } from '../../base/text/text';
import type { Context } from '../../core/context';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { asRemit } from '../journal/forTasks';
import { type Applied, applyProposals } from './merge';
import { readProposals, removeProposal } from './store/proposals';

/**
 * Writes a claim's proposals into the files of its worktree, and gives those files. One in prose, and one for the
 * gate's own rules, stays a proposal. Where any clashes, nothing is written.
 */
export async function applyToFiles({ snapshot: { location } }: Context, claim: Claim): Promise<string[]> {
  const stored = readProposals(location, claim.work).filter(
    ({ proposal }) => 'content' in proposal && proposal.path !== INTEGRATION_FILE,
  );
  const results = new Map<string, Applied>();
  for (const file of new Set(stored.map(({ proposal }) => proposal.path))) {
    const proposals = stored.flatMap(({ proposal }) => (proposal.path === file ? proposal : []));
    const result = await applyProposals(location, proposals, readBytes(path.join(location.root, file)));
    results.set(file, result);
    if (result.clean) continue;
    const withdraw = `remit propose ${operands([file], `--withdraw ${option('--task', claim.task)}`)}`;
    const message = `The proposal for ${file} changes lines that have changed here since. Run "${withdraw}", which keeps a copy, and propose the change again.`;
    throw new RemitError('refused', 'shared_write_clash', oneLine(message));
  }
  await asRemit(location, [...results.keys()], () => {
    for (const [file, { content, executable }] of results) {
      const absolute = path.join(location.root, file);
      if (content) replaceFile(absolute, content);
      else fs.rmSync(absolute, { force: true });
      if (content && executable !== undefined) setExecutable(absolute, executable);
    }
  });
  stored.forEach(removeProposal);
  return [...results.keys()];
}
