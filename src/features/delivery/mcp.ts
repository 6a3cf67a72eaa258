import * as z from 'zod';
import { oneLine } from '../../base/text/text';
import { claimViewer } from '../../core/ledger/claimView';
import { anyFailed, localResult } from '../../core/packages/rules/contents';
import { defineTool, fromRoot, taskArgument, textList } from '../../hosts/mcp/tool';
import { packageClashText } from './clashes';
import { deliver } from './deliver';

export const deliverTool = defineTool({
  name: 'deliver',
  title: 'Deliver a task',
  description:
    "Runs the contract's checks and packages your edits, with the real results, for the integrator. Call it when the " +
    'work is complete. If a check fails, the claim stays active: mend the cause and deliver again.',
  effect: 'runs commands',
  input: {
    task: taskArgument,
    summary: z.string().optional().describe('What changed, and why.'),
    uncovered: textList.describe('What you did not check.'),
    isolated: z
      .boolean()
      .optional()
      .describe("Runs the checks on your edits alone, without others' uncommitted files."),
    include: textList.describe('Paths that an earlier delivery listed as unattributed and that are your work.'),
    dirty: z
      .enum(['keep', 'avoid'])
      .optional()
      .describe('Only when asked: whether files avoided at the claim now belong to it.'),
  },
  async run({ task, summary, uncovered, isolated, include, dirty }, call) {
    const context = await call.open(task);
    const { delivery, dir, claim, clashes } = await deliver(context, {
      summary,
      uncovered,
      isolated,
      dirty,
      include: include.map((file) => fromRoot(context, file)),
      signal: call.signal,
    });
    const { verification, artifacts, conflicts, drift, unattributed, secrets } = delivery;
    const refused = anyFailed(verification);
    const outcome = refused
      ? `A check of ${task} failed, so it stays ${claim.state}. Mend the cause and deliver again.`
      : `Delivered ${task}: ${localResult(verification)}. Resume it before you edit again.`;
    return {
      message: oneLine([outcome, ...clashes.map(packageClashText)].join(' ')),
      refused,
      data: {
        claim: claimViewer(context.snapshot)(claim),
        package: dir,
        verification: verification.map(({ name, outcome, exitCode, note, output }) => ({
          name,
          outcome,
          exitCode,
          note,
          output: outcome === 'failed' ? output : undefined,
        })),
        artifactCount: artifacts.length,
        artifacts: artifacts.map(({ path, change, verdict }) => ({ path, change, verdict })),
        alsoEdited: delivery.alsoEdited?.map((path) => ({ path })),
        sharedWrites: delivery.sharedWrites.map(({ path }) => ({ path })),
        uncovered: delivery.uncovered,
        unattributed,
        conflicts,
        drift,
        secrets,
      },
    };
  },
});
