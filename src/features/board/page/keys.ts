const PAGE_ROWS = 10;

export const itemsIn = (parent: Element | undefined): HTMLElement[] => [
  ...(parent?.querySelectorAll<HTMLElement>('.item') ?? []),
];

/** Where a key takes the focus from `current`, as in any grid. Undefined for a key that is not for moving. */
export function itemAfter(
  { key, ctrlKey, metaKey, altKey }: KeyboardEvent,
  current: HTMLElement,
): HTMLElement | undefined {
  const lanes = [...document.querySelectorAll('.lane')];
  const row = lanes.findIndex((lane) => lane.contains(current));
  const items = itemsIn(lanes[row]);
  const along = (step: number) => items[items.indexOf(current) + step] ?? current;
  const across = (step: number) =>
    nearest(itemsIn(lanes[Math.max(0, Math.min(lanes.length - 1, row + step))]), current);
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === 'Home' ? across(-Infinity) : key === 'End' ? across(Infinity) : undefined;
  switch (key) {
    case 'ArrowLeft':
      return along(-1);
    case 'ArrowRight':
      return along(1);
    case 'ArrowUp':
      return across(-1);
    case 'ArrowDown':
      return across(1);
    case 'PageUp':
      return across(-PAGE_ROWS);
    case 'PageDown':
      return across(PAGE_ROWS);
    case 'Home':
      return items[0];
    case 'End':
      return items.at(-1);
    default:
      return undefined;
  }
}

function nearest(items: readonly HTMLElement[], current: HTMLElement): HTMLElement | undefined {
  const distance = (item: HTMLElement) =>
    Math.abs(item.getBoundingClientRect().left - current.getBoundingClientRect().left);
  return items.find((item) => item === current) ?? items.toSorted((a, b) => distance(a) - distance(b))[0];
}
