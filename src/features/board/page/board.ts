// The board's page. It draws what the editor sends, and answers only with the id of what was clicked.
import type { Board, PageMessage } from '../rules/types';
import { patch } from './dom';
import { itemAfter, itemsIn } from './keys';
import { type Filter, pageViews } from './page';
import { pointAt } from './pointing';

/** Where the reader is. The editor discards a hidden page, and keeps this for the next. */
interface ReadingPlace extends Filter {
  item?: string;
  row: number;
  top: number;
  /** The distance scrolled back in time. At 0 the board follows the present. */
  back: number;
}

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): ReadingPlace | undefined;
  setState(place: ReadingPlace): void;
};

const editor = acquireVsCodeApi();
const main = document.querySelector('main') ?? document.body;
const place: ReadingPlace = { text: '', attention: false, row: 0, top: 0, back: 0, ...editor.getState() };
let board: Board | undefined;
let pointed: Element | undefined;

const scroller = () => main.querySelector('.scroller');
const itemOf = ({ target }: Event) => (target instanceof Element ? target.closest<HTMLElement>('.item') : null);

function remember(change: Partial<ReadingPlace>): void {
  editor.setState(Object.assign(place, change));
}

function point(element: Element | undefined): void {
  pointAt((pointed = element));
}

function draw(): void {
  if (!board) return;
  const isFirst = !scroller();
  const hadFocus = document.activeElement?.matches('.item') ?? false;
  patch(main, pageViews(board, place));
  scroller()?.scrollTo({ left: scrollRoom() - place.back, top: isFirst ? place.top : undefined });
  const current = currentItem();
  makeTabStop(current);
  if ((hadFocus || (isFirst && place.item !== undefined)) && document.hasFocus())
    current?.focus({ preventScroll: true });
  point(pointed?.isConnected ? pointed : undefined);
}

const scrollRoom = () => (scroller()?.scrollWidth ?? 0) - (scroller()?.clientWidth ?? 0);

/** When the item is gone, the lane in its place stands in for it. */
function currentItem(): HTMLElement | undefined {
  const lanes = [...main.querySelectorAll('.lane')];
  return itemsIn(main).find(({ dataset }) => dataset.id === place.item) ?? itemsIn(lanes[place.row] ?? lanes.at(-1))[0];
}

/** The grid is one stop for Tab. */
function makeTabStop(item: HTMLElement | undefined): void {
  for (const other of main.querySelectorAll<HTMLElement>('.item[tabindex="0"]')) other.tabIndex = -1;
  if (item) item.tabIndex = 0;
}

addEventListener('message', ({ data, origin }: MessageEvent<Board>) => {
  if (origin !== window.origin) return;
  board = data;
  draw();
});
addEventListener('resize', draw);
addEventListener('focus', () => {
  if (document.activeElement === document.body) currentItem()?.focus({ preventScroll: true });
});

main.addEventListener('click', (event) => {
  const id = itemOf(event)?.dataset.id;
  if (id !== undefined) editor.postMessage({ type: 'open', id });
  if (event.target instanceof Element && event.target.id === 'attention') {
    remember({ attention: !place.attention });
    draw();
  }
});

main.addEventListener('input', ({ target }) => {
  if (target instanceof HTMLInputElement) remember({ text: target.value });
  draw();
});

main.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') point(undefined);
  const item = itemOf(event);
  const next = item && itemAfter(event, item);
  if (!next) return;
  event.preventDefault();
  // The columns at both sides stay in view by themselves, so only the lane has to be brought in.
  const isOnAxis = next.matches('.mark');
  const left = scroller()?.scrollLeft;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  if (!isOnAxis) scroller()?.scrollTo({ left });
  point(next);
});

main.addEventListener('focusin', (event) => {
  const item = itemOf(event);
  if (!item) return;
  remember({ item: item.dataset.id, row: Number(item.closest<HTMLElement>('.lane')?.dataset.row) });
  makeTabStop(item);
});
main.addEventListener('keyup', (event) => event.key === 'Tab' && point(itemOf(event) ?? undefined));
main.addEventListener('focusout', () => point(undefined));
main.addEventListener('pointerover', ({ target }) => point(target instanceof Element ? target : undefined));
main.addEventListener('pointerleave', () => point(undefined));

main.addEventListener(
  'scroll',
  ({ target }) => {
    if (!(target instanceof Element) || target !== scroller()) return;
    remember({ top: target.scrollTop, back: Math.round(scrollRoom() - target.scrollLeft) });
    target.classList.toggle('past', place.back > 1);
    point(pointed);
  },
  { capture: true },
);

editor.postMessage({ type: 'ready' });
