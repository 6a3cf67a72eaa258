import { count, oneLine } from '../../base/text/text';
import { claimOf } from '../../core/context';
import { defineTool, taskArgument } from '../../hosts/mcp/tool';
import { driftDiff } from './diff';
import { acknowledgeDrift, readDrift } from './drift';
import { describeDrift, evidenceIsStale } from './rules/drift';

const MOST_FILES = 10;
const LONGEST_DIFF = 4000;

export const driftTool = defineTool({
  name: 'drift',
  title: 'Show changed inputs',
  description: "Shows, as diffs, how a claimed task's inputs have changed in its worktree or on its target branch.",
  effect: 'reads',
  input: { task: taskArgument },
  async run({ task }, call) {
    const context = await call.open(task);
    const claim = claimOf(context);
    const all = await readDrift(context.snapshot, claim);
    const shown = all.slice(0, MOST_FILES).map(async (file) => {
      const diff = await driftDiff(context.snapshot, claim, file);
      return { ...file, diff: diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}…` : diff };
    });
    return {
      message:
        all.length > 0
          ? `${describeDrift(claim, all)} Adapt the work and call acknowledge, or stop if the task no longer holds.`
          : oneLine(`${task} has no drift.`),
      data: { task, drift: await Promise.all(shown), total: all.length, evidenceStale: evidenceIsStale(claim, all) },
    };
  },
});

export const acknowledgeTool = defineTool({
  name: 'acknowledge',
  title: 'Acknowledge changed inputs',
  description: "Records that you have read how your task's inputs changed. Call drift first, and deliver afterwards.",
  effect: 'records',
  input: { task: taskArgument },
  async run({ task }, call) {
    const { claim, drift: seen } = await acknowledgeDrift(await call.open(task));
    const evidenceStale = evidenceIsStale(claim, []);
    const next = evidenceStale ? ' Its evidence is stale, so deliver again.' : '';
    return {
      message: oneLine(`Acknowledged ${count(seen.length, 'change')} for ${task}.${next}`),
      data: { task, acknowledged: seen.slice(0, MOST_FILES), total: seen.length, evidenceStale },
    };
  },
});
