import { type Route, routeLinks } from '../rules/routes';
import type { Board, Destination, Item, Lane, Mark, Tick, Tone } from '../rules/types';
import { type View, view } from './dom';
import { type Icon, icon } from './icons';

const HINTS: Record<Destination['kind'], string> = {
  contract: 'Opens the contract',
  claim: 'Shows the claim',
  package: 'Opens the delivery package',
  findings: "Shows the gate's findings",
  drift: 'Shows what changed',
};

const RESULT_ICONS: Record<Tone, Icon> = {
  info: 'passed',
  good: 'passedTwice',
  bad: 'failed',
  warning: 'unknown',
  plain: 'unknown',
};

const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options);
const DAY = format({ month: 'short', day: 'numeric' });
const MINUTE = format({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const SECOND = format({ hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' });
const MOMENT = format({ dateStyle: 'medium', timeStyle: 'medium' });

/** The grid of `lanes`, which are those of the board that pass the filter. */
export function gridView({ links, length, ticks }: Board, lanes: readonly Lane[]): View {
  const routes = routeLinks(
    lanes.map(({ task }) => task),
    links,
  );
  const columns = Math.max(0, ...routes.map(({ column }) => column + 1));
  const heading = (name: string, content: string | View[]) =>
    view('div', { role: 'columnheader', class: name }, content);
  return view(
    'div',
    { role: 'grid', 'aria-label': 'Tasks', 'aria-readonly': 'true', '--length': length, '--columns': columns },
    [
      view('div', { role: 'row', class: 'axis', key: '' }, [
        heading('head', 'Task'),
        view('div', { role: 'columnheader', class: 'track', 'aria-label': 'Events and notes' }, ticks.map(tickView)),
        heading('local', 'Local checks'),
        heading('global', 'Gate'),
      ]),
      ...lanes.map((lane, row) => laneView(lane, row, routes, ticks)),
    ],
  );
}

/** The day is named where it changes, and seconds where minutes would repeat. */
function tickView({ x, time }: Tick, index: number, ticks: readonly Tick[]): View {
  const isNewDay = DAY.format(time) !== DAY.format(ticks[index - 1]?.time ?? Date.now());
  const isClose = [ticks[index - 1], ticks[index + 1]].some((tick) => tick && Math.abs(tick.time - time) < 60_000);
  const text = isNewDay ? `${DAY.format(time)}, ${MINUTE.format(time)}` : (isClose ? SECOND : MINUTE).format(time);
  return view('span', { class: 'tick', '--x': x, 'aria-hidden': 'true' }, text);
}

function laneView(lane: Lane, row: number, routes: readonly Route[], ticks: readonly Tick[]): View {
  const { task, state, caption, contract, status, spans, marks, notes, local, global, decision } = lane;
  const labelled = (item: Item, name: string, shape?: Icon) =>
    button(item, name, [shape && icon(shape), view('span', {}, item.label)]);
  const result = (item: Item | undefined) => item && labelled(item, 'result', RESULT_ICONS[item.tone]);
  return view('div', { role: 'row', key: `lane ${task}`, class: `lane ${state}`, 'data-row': row }, [
    view('div', { role: 'rowheader', class: 'head', 'aria-label': `${contract.label}, ${state}` }, [
      view(
        'div',
        { class: 'routes', 'aria-hidden': 'true' },
        routes.toReversed().flatMap((route) => routeViews(route, row)),
      ),
      labelled(contract, 'name', 'contract'),
      labelled(status, 'state'),
      view('div', { class: 'caption' }, caption),
    ]),
    view('div', { role: 'gridcell', class: 'track' }, [
      view('div', { 'aria-hidden': 'true' }, [
        ...ticks.map(({ x }) => view('div', { class: 'rule', '--x': x })),
        view('div', { class: 'wait', '--x': 0, '--to': state === 'done' ? (marks.at(-1)?.x ?? 0) : 'var(--length)' }),
        ...spans.map((span) => view('div', { class: `span ${span.state}`, '--x': span.from, '--to': span.to })),
      ]),
      view('div', {}, marks.map(markView)),
      view(
        'div',
        { class: 'notes' },
        notes.map((note) => labelled(note, 'note', note.kind)),
      ),
    ]),
    view('div', { role: 'gridcell', class: 'local' }, [result(local)]),
    view('div', { role: 'gridcell', class: 'global' }, [
      result(global),
      decision && labelled(decision, 'decision', 'gate'),
    ]),
  ]);
}

function markView(mark: Mark): View {
  const label = `${mark.label}, ${MOMENT.format(mark.time)}`;
  return button({ ...mark, label }, `mark ${mark.kind}`, [icon(mark.kind)], { '--x': mark.x });
}

function button(item: Item, name: string, content: (View | undefined)[], more?: View['attributes']): View {
  const { id, label, detail, tone, opens } = item;
  const attributes = { 'aria-label': label, 'aria-description': detail, 'data-hint': HINTS[opens.kind] };
  return view(
    'button',
    { key: id, 'data-id': id, class: `item ${name} ${tone}`, tabindex: -1, ...attributes, ...more },
    content,
  );
}

/** Each lane draws its own stretch of a line, so that nothing has to be measured. */
function routeViews({ kind, from, to, top, bottom, column }: Route, row: number): View[] {
  if (row < top || row > bottom) return [];
  const shapes = [
    row === top ? 'top' : row === bottom ? 'bottom' : 'through',
    ...(row === from ? ['source'] : to.includes(row) ? ['target'] : []),
  ];
  return [
    view('div', {
      class: `route ${kind} ${shapes.join(' ')}`,
      '--column': column,
      'data-rows': [from, ...to].join(' '),
    }),
  ];
}
