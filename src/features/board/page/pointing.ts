import { patch, view } from './dom';

const MARGIN = 8;

const tooltip = document.body.appendChild(
  Object.assign(document.createElement('div'), { className: 'tooltip', hidden: true }),
);
// Each item tells a screen reader the same words itself.
tooltip.ariaHidden = 'true';

/** Explains the item at `element`, and brings out the lines of its lane. Without an element, it clears both. */
export function pointAt(element: Element | undefined): void {
  const row = element?.closest<HTMLElement>('.lane')?.dataset.row;
  for (const route of document.querySelectorAll<HTMLElement>('.route')) {
    route.classList.toggle('lit', row !== undefined && (route.dataset.rows ?? '').split(' ').includes(row));
  }

  const item = element?.closest<HTMLElement>('.item');
  tooltip.hidden = !item;
  if (!item) return;
  patch(tooltip, [
    view('strong', {}, item.ariaLabel ?? ''),
    view('div', {}, item.getAttribute('aria-description') ?? ''),
    view('small', {}, item.dataset.hint ?? ''),
  ]);
  const { left, top, bottom } = item.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsBelow = bottom + height + 2 * MARGIN < innerHeight;
  tooltip.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  tooltip.style.top = `${Math.max(0, fitsBelow ? bottom + MARGIN : top - height - MARGIN)}px`;
}
