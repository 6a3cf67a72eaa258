import * as z from 'zod';
import { RemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import type { Context } from '../../core/context';
import { anyFailed, localResult } from '../../core/packages/rules/contents';
import { requirePathIn } from '../../core/paths';
import { absoluteIn, defineTool, taskArgument } from '../../hosts/mcp/tool';
import { recordDecision } from '../claims/lifecycle';
import { proposeChange, proposeContent, proposeNote } from '../proposals/propose';
import { claimViewer } from '../status/status';
import { deliver as deliverTask } from './deliver';

const MOST_ARTIFACTS = 100;
const texts = z.array(z.string()).default([]);

const propose = defineTool({
  name: 'propose',
  title: 'Propose a change to a shared artifact',
  description:
    'Hands a change to a shared artifact to the integrator, instead of writing the file. Give content or note. With ' +
    'neither, the change that is on disk becomes the proposal and the file is put back as it was committed.',
  effect: 'records',
  input: {
    task: taskArgument,
    path: z.string().describe("From the worktree's root, or absolute."),
    content: z.string().optional().describe("The file's whole new text. It can be merged with others' proposals."),
    note: z.string().optional().describe('The change in prose, for the integrator to make.'),
  },
  async run({ task, path: given, content, note }, call) {
    if (content !== undefined && note !== undefined) {
      throw new RemitError('input', 'usage', 'Give content or note, not both.');
    }
    const context = await call.open(task);
    const file = fromRoot(context, given);
    if (note !== undefined) await proposeNote(context, file, note);
    else if (content !== undefined) await proposeContent(context, file, Buffer.from(content));
    else await proposeChange(context, file);
    return {
      message: oneLine(`Proposed a change to ${file}. It travels with the next delivery.`),
      data: { proposal: { path: file, note } },
    };
  },
});

const decide = defineTool({
  name: 'decide',
  title: 'Record a decision',
  description:
    'Records a choice that whoever comes next should not have to make again. It goes into the delivery package and ' +
    'the done record.',
  effect: 'records',
  input: {
    task: taskArgument,
    choice: z.string(),
    evidence: texts.describe('What supports it.'),
    rejected: texts.describe('The options that you turned down, each with its reason.'),
  },
  async run({ task, choice, evidence, rejected }, call) {
    const context = await call.open(task);
    const claim = claimViewer(context.snapshot)(await recordDecision(context, choice, evidence, rejected));
    return { message: oneLine(`Recorded the decision for ${task}.`), data: { claim } };
  },
});

const deliver = defineTool({
  name: 'deliver',
  title: 'Deliver a task',
  description:
    "Runs the contract's checks and packages your edits, with the real results, for the integrator. Call it when the " +
    'work is complete. If a check fails, the claim stays active: mend the cause and deliver again.',
  effect: 'runs commands',
  input: {
    task: taskArgument,
    summary: z.string().optional().describe('What changed, and why.'),
    uncovered: texts.describe('What you did not check.'),
    isolated: z
      .boolean()
      .optional()
      .describe("Runs the checks on your edits alone, without others' uncommitted files."),
    include: texts.describe('Paths that an earlier delivery listed as unattributed and that are your work.'),
    dirty: z
      .enum(['keep', 'avoid'])
      .optional()
      .describe('Only when asked: whether files avoided at the claim now belong to it.'),
  },
  async run({ task, summary, uncovered, isolated, include, dirty }, call) {
    const context = await call.open(task);
    const { delivery, dir, claim } = await deliverTask(context, {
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
      message: oneLine(outcome),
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
        artifacts: artifacts.slice(0, MOST_ARTIFACTS).map(({ path, change, verdict }) => ({ path, change, verdict })),
        sharedWrites: delivery.sharedWrites.map(({ path }) => ({ path })),
        uncovered: delivery.uncovered,
        unattributed: unattributed.slice(0, MOST_ARTIFACTS),
        conflicts,
        drift,
        secrets,
      },
    };
  },
});

export const workTools = [propose, decide, deliver];

const fromRoot = (context: Context, file: string): string =>
  requirePathIn(context.snapshot.location, absoluteIn(context, file));
