import * as z from 'zod';
import { oneLine } from '../../base/text/text';
import type { Context } from '../../core/context';
import { claimViewer } from '../../core/ledger/claimView';
import type { Claim } from '../../core/ledger/rules/claim';
import { type Call, defineTool, type Reply, taskArgument, textList } from '../../hosts/mcp/tool';
import { type ClaimOutcome, claimTask } from './claim';
import { patternOf, writeContract } from './contracts';
import { recordDecision, releaseClaim, stopClaim } from './lifecycle';

const PATTERN_HELP =
  'From the root: "src/cart/" for a folder, "docs/**/*.md" for a pattern, "!src/cart/old/" to leave out.';

const dirty = z
  .enum(['keep', 'avoid'])
  .optional()
  .describe(
    'Only after dirty_files_unclassified: "keep" if the uncommitted changes are part of this task, else "avoid".',
  );

export const newTaskTool = defineTool({
  name: 'new_task',
  title: 'Write a contract',
  description:
    'Writes the contract for a task that status does not list yet. Ask for the fewest paths that will do, since ' +
    'nobody else may write them. It does not claim the task.',
  effect: 'records',
  input: {
    task: z.string().describe('A short id, such as "gift-cards".'),
    title: z.string().optional(),
    owner: z.string().optional().describe("By default, the person's git user name."),
    exclusivePaths: z.array(z.string()).default([]).describe(PATTERN_HELP),
    run: z.array(z.string()).default([]).describe('Commands that must pass at delivery.'),
    review: z.array(z.string()).default([]).describe('What a person must confirm.'),
    dependsOn: z.array(z.string()).optional().describe('Tasks that must be integrated first.'),
    readOnly: z.boolean().optional().describe('For an audit or a review, which needs no paths.'),
  },
  async run({ task, title, owner, exclusivePaths, run, review, dependsOn, readOnly }, call) {
    const acceptance = [
      ...run.map((command) => ({ kind: 'run' as const, command })),
      ...review.map((text) => ({ kind: 'review' as const, text })),
    ];
    const { snapshot } = await call.open();
    const file = writeContract(snapshot, { id: task, title, owner, exclusivePaths, acceptance, dependsOn, readOnly });
    return { message: oneLine(`Wrote ${file}. Claim the task before you edit.`), data: { task, file } };
  },
});

export const claimTool = defineTool({
  name: 'claim',
  title: 'Claim a task',
  description:
    "Takes hold of a task's exclusive paths and returns its terms. Call it before you edit. A refusal says why. If " +
    'the task is already yours from an earlier conversation, call resume instead.',
  effect: 'records',
  input: { task: taskArgument, dirty },
  async run({ task, dirty }, call) {
    const context = await call.open();
    return outcomeReply(call, context, task, await claimTask(context, task, { dirty }), 'Claimed');
  },
});

export const amendTool = defineTool({
  name: 'amend',
  title: "Change a claim's terms",
  description:
    'Adds paths that the task turns out to need, and brings your edits to its contract file into its claim. It is ' +
    'refused if somebody else holds such a path. The integrator sees every change of terms.',
  effect: 'records',
  input: { task: taskArgument, paths: z.array(z.string()).optional().describe(PATTERN_HELP), dirty },
  async run({ task, paths = [], dirty }, call) {
    const context = await call.open(task);
    const { snapshot } = context;
    const patterns = paths.map((argument) => patternOf({ directory: snapshot.location.root }, snapshot, argument));
    const outcome = await (await import('./amend')).widenClaim(context, patterns, dirty);
    return outcomeReply(call, context, task, outcome, 'Amended');
  },
});

export const stopTool = defineTool({
  name: 'stop',
  title: 'Stop work',
  description:
    'Stops work that cannot go on, and tells the team why. The claim keeps its paths until it is resumed or released.',
  effect: 'records',
  input: {
    task: taskArgument,
    reason: z.string().describe('Start with the stop condition if one applies: "ownership-conflict: I need src/a.ts".'),
  },
  async run({ task, reason }, call) {
    const context = await call.open(task);
    const view = claimViewer(context.snapshot)(await stopClaim(context, reason));
    return { message: oneLine(`Stopped ${task}. Make no more edits, and tell the person why.`), data: { claim: view } };
  },
});

export const releaseTool = defineTool({
  name: 'release',
  title: 'Give a task up',
  description:
    'Gives your claim up, so that anyone may claim the task. The files stay as they are. For finished work, call deliver.',
  effect: 'ends',
  input: { task: taskArgument },
  async run({ task }, call) {
    const context = await call.open(task);
    const view = claimViewer(context.snapshot)(await releaseClaim(context), 'released');
    return { message: oneLine(`Released ${task}. The task is open again.`), data: { claim: view } };
  },
});

function outcomeReply(call: Call, context: Context, task: string, outcome: ClaimOutcome, verb: string): Reply {
  const { claim, ...preflight } = outcome;
  if (claim) return holdingReply(call, context, claim, verb, preflight);
  const message = oneLine(`Refused for ${task}. ${preflight.messages.join(' ')}`);
  return { message, data: { task, ...preflight }, refused: true };
}

export function holdingReply(call: Call, { snapshot }: Context, claim: Claim, verb: string, more: object = {}): Reply {
  call.bind(claim);
  const advice = snapshot.ownership.flexible
    ? 'Write its exclusive paths, and any file that no task holds.'
    : 'Write only its exclusive paths, and propose changes to shared artifacts.';
  return {
    // An agent's hook finds the second line, and binds the agent's session to the claim.
    message: `${oneLine(`${verb} ${claim.task}. ${advice}`)}\nClaim id: ${claim.id}`,
    data: {
      task: claim.task,
      ...more,
      claim: claimViewer(snapshot)(claim),
      contractFile: claim.contractFile,
      terms: claim.terms,
      sharedArtifacts: snapshot.ownership.sharedPatterns,
    },
  };
}

export const decideTool = defineTool({
  name: 'decide',
  title: 'Record a decision',
  description:
    'Records a choice that whoever comes next should not have to make again. It goes into the delivery package and ' +
    'the done record.',
  effect: 'records',
  input: {
    task: taskArgument,
    choice: z.string(),
    evidence: textList.describe('What supports it.'),
    rejected: textList.describe('The options that you turned down, each with its reason.'),
  },
  async run({ task, choice, evidence, rejected }, call) {
    const context = await call.open(task);
    const claim = claimViewer(context.snapshot)(await recordDecision(context, choice, evidence, rejected));
    return { message: oneLine(`Recorded the decision for ${task}.`), data: { claim } };
  },
});
