import { diffTrees, type TreeChange, withFiles } from '../../base/git/trees';
import { type Context, personName } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { type Done, doneRecord } from '../delivery/rules/doneRecord';
import type { Assessment } from './assess';
import { commitMessage } from './rules/commitMessage';
import type { GateReport } from './rules/report';

export interface GateResult {
  /** The tree that was checked, plus the done record. */
  tree: string;
  message: string;
  done: Done;
  /** What it changes, less the contract and the done record. */
  files: Pick<TreeChange, 'path' | 'change'>[];
}

/** What the gate commits for a package that it has accepted. */
export async function resultOf(
  context: Context,
  assessment: Assessment,
  report: GateReport,
  checked: string,
): Promise<GateResult> {
  const { location, claim, delivery, target } = assessment;
  const by = context.caller.agent ?? personName(context.snapshot);
  const overruled = report.overruled.map((found) => `${found.message} Overruled by ${found.by}: ${found.reason}`);
  const gate = { by, globalChecks: report.globalChecks, overruled, content: assessment.signable };
  const done = { claim, at: new Date().toISOString(), delivery, gate };
  const tree = await withFiles(location, checked, [{ path: doneRecordPath(claim.task), content: doneRecord(done) }]);
  const changes = await diffTrees(location, target.tree, checked);
  const files = changes.flatMap(({ path, change }) => (path === claim.contractFile ? [] : { path, change }));
  return { tree, message: commitMessage(delivery, by), done, files };
}
