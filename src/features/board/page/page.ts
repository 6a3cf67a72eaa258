import { count } from '../../../base/text/text';
import type { Board, Lane, LaneState, LinkKind, MarkKind } from '../rules/types';
import { type View, view } from './dom';
import { icon } from './icons';
import { gridView } from './lanes';

export interface Filter {
  text: string;
  attention: boolean;
}

const STATES: readonly LaneState[] = ['active', 'stale', 'paused', 'stopped', 'delivered', 'ready', 'blocked', 'done'];
const MARKS: readonly MarkKind[] = ['claim', 'delivery', 'gate', 'done'];
const LINKS: readonly LinkKind[] = ['dependency', 'overlap', 'conflict', 'drift'];

export function pageViews(board: Board, filter: Filter): View[] {
  const lanes = board.lanes.filter((lane) => passes(lane, filter));
  const remark =
    board.lanes.length === 0
      ? board.problems.length === 0 && 'No tasks yet. Run "Remit: Claim for a New Task", and its lane appears here.'
      : lanes.length === 0
        ? 'No task passes the filter.'
        : board.omitted > 0 &&
          `Not shown: ${count(board.omitted, 'more task')}, unclaimed or done. "remit status" lists them.`;
  return [
    toolbarView(board, filter),
    view(
      'div',
      { role: 'alert' },
      board.problems.map((problem) => view('p', { class: 'problem' }, problem)),
    ),
    view('div', { class: 'scroller', tabindex: -1 }, [
      lanes.length > 0 && gridView(board, lanes),
      remark !== false && view('p', { key: 'remark', class: 'remark' }, remark),
    ]),
    view('footer', { 'aria-hidden': 'true' }, [
      ...MARKS.map((kind) => view('span', {}, [icon(kind), view('span', {}, kind)])),
      ...LINKS.map((kind) => view('span', {}, [view('i', { class: `sample ${kind}` }), view('span', {}, kind)])),
      view('span', { class: 'aside' }, 'Long waits are shortened · Arrow keys move, Enter opens'),
    ]),
  ];
}

function passes({ task, caption, state, needsAttention }: Lane, { text, attention }: Filter): boolean {
  const fold = (words: string) => words.normalize('NFC').toLowerCase();
  const haystack = fold(`${task} ${caption} ${state}`);
  return (
    (needsAttention || !attention) &&
    fold(text)
      .split(/\s+/)
      .every((word) => haystack.includes(word))
  );
}

function toolbarView({ lanes }: Board, filter: Filter): View {
  const tally = STATES.map((state) => ({ state, n: lanes.filter((lane) => lane.state === state).length }));
  const urgent = lanes.filter(({ needsAttention }) => needsAttention).length;
  return view('header', {}, [
    view('h1', {}, count(lanes.length, 'task')),
    view(
      'div',
      { class: 'tally', role: 'status' },
      tally.map(({ state, n }) => n > 0 && view('span', { key: state, class: state }, `${n} ${state}`)),
    ),
    view(
      'button',
      { id: 'attention', class: urgent > 0 ? 'warning' : 'plain', 'aria-pressed': String(filter.attention) },
      `${urgent} ${urgent === 1 ? 'needs' : 'need'} attention`,
    ),
    view('input', {
      id: 'filter',
      type: 'text',
      value: filter.text,
      placeholder: 'Filter by task, owner or state',
      'aria-label': 'Filter tasks',
    }),
  ]);
}
