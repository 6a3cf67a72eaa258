import { describeEvent } from '../../../core/ledger/rules/describe';
import { applyEvent, EMPTY_LEDGER } from '../../../core/ledger/rules/state';
import { causeWords } from '../../gate/rules/findings';
import { type BoardFacts, item, type TaskEvent, type TaskFacts } from './facts';
import { deliveredResult, RESULT_TONES, STANDING_TONES } from './results';
import type { Destination, LaneState, Mark, MarkKind, TimeSpan, Tone } from './types';

const MOST_MARKS = 12;

const LOOKS: Partial<Record<TaskEvent['type'], [kind: MarkKind, label: string, tone: Tone]>> = {
  claimed: ['claim', 'Claimed', 'plain'],
  paused: ['pause', 'Paused', 'plain'],
  resumed: ['resume', 'Resumed', 'plain'],
  stopped: ['stop', 'Stopped', 'bad'],
  returned: ['return', 'Returned', 'warning'],
  released: ['release', 'Released', 'plain'],
  handoff_offered: ['handoff', 'Handoff offered', 'plain'],
  delivered: ['delivery', 'Delivered', 'plain'],
  gated: ['gate', 'Gated', 'plain'],
  finished: ['done', 'Finished without the gate', 'plain'],
  integrated: ['done', 'Integrated', 'good'],
};

/** Bookkeeping that tells a reader nothing. */
const UNMARKED: readonly TaskEvent['type'][] = ['renewed', 'classified', 'integrating', 'handoff_accepted'];

/** An event that gets a mark, and the state in which it left the task's claim. */
export interface Step {
  event: TaskEvent;
  state: LaneState | undefined;
}

/** The latest steps of a task, and how many there are in all. In a crowded lane the lesser events go first. */
export function stepsOf({ events }: TaskFacts): { steps: Step[]; total: number } {
  let ledger = EMPTY_LEDGER;
  const all = events
    .filter(({ type }) => !UNMARKED.includes(type))
    .map((event) => ({ event, state: (ledger = applyEvent(ledger, event)).claims[0]?.state }));
  const steps = all.length > MOST_MARKS ? all.filter(({ event }) => LOOKS[event.type]) : all;
  return { steps: steps.slice(-MOST_MARKS), total: all.length };
}

export function markOf(event: TaskEvent, x: number, task: TaskFacts, board: BoardFacts): Mark {
  const words = event.type.replaceAll('_', ' ');
  const [kind, ...look] = LOOKS[event.type] ?? ['other', words.charAt(0).toUpperCase() + words.slice(1), 'plain'];
  let [label, tone] = look;
  if (event.type === 'delivered') {
    const result = deliveredResult(event, board);
    [label, tone] = [`${label}: ${result}`, RESULT_TONES[result]];
  } else if (event.type === 'gated') {
    [label, tone] = [
      `${label}: ${event.findings[0] ? causeWords(event.findings[0]) : 'accepted'}`,
      STANDING_TONES[event.decision],
    ];
  } else if (event.type === 'integrated' && !event.gated) {
    [label, tone] = [`${label} without the gate`, 'plain'];
  }
  const detail = `${event.by} ${describeEvent(event)}`;
  return {
    ...item([event.id], label, detail, tone, destinationOfEvent(event, task)),
    kind,
    x,
    time: Date.parse(event.at),
  };
}

/** `places` has one for each step, and one more where the lease lapsed. A live claim's last span runs to `length`. */
export function spansOf(
  { claim, lease }: TaskFacts,
  steps: readonly Step[],
  places: readonly number[],
  length: number,
): TimeSpan[] {
  const states = [
    ...steps.slice(0, -1).map(({ state }) => state),
    claim?.state,
    lease?.stale ? ('stale' as const) : undefined,
  ];
  const spans: TimeSpan[] = [];
  for (const [index, state] of states.entries()) {
    const [from = 0, to = length] = places.slice(index, index + 2);
    const last = spans.at(-1);
    if (last && last.state === state && last.to === from) last.to = to;
    else if (state) spans.push({ from, to, state });
  }
  return spans;
}

function destinationOfEvent(event: TaskEvent, { claim }: TaskFacts): Destination {
  if (claim && event.type === 'gated') return { kind: 'findings', task: event.task };
  if ('package' in event && event.package !== undefined) return { kind: 'package', package: event.package };
  return { kind: claim ? 'claim' : 'contract', task: event.task };
}
