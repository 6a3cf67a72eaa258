/** An element to be drawn. A name in `attributes` that starts with `--` is a CSS variable, and `key` is its identity. */
export interface View {
  tag: string;
  attributes: Record<string, string | number | undefined>;
  content: string | View[];
}

type Child = View | false | undefined;

export function view(tag: string, attributes: View['attributes'], content: string | Child[] = []): View {
  return { tag, attributes, content: typeof content === 'string' ? content : content.filter((child) => !!child) };
}

const SVG_TAGS = ['svg', 'path'];
const drawn = new WeakMap<Element, { key: string; view: View }>();

/**
 * Makes the children of `parent` match `views`. An element whose key remains is kept, and with it the focus, a click
 * in progress and a screen reader's place. Text is only ever set as text.
 */
export function patch(parent: Element, views: readonly View[]): void {
  const wanted = new Map(views.map((next, index) => [`${next.tag} ${next.attributes.key ?? index}`, next]));
  const kept = new Map<string, HTMLElement | SVGElement>();
  for (const child of [...parent.children] as (HTMLElement | SVGElement)[]) {
    const key = drawn.get(child)?.key ?? '';
    if (wanted.has(key)) kept.set(key, child);
    else child.remove();
  }
  let cursor = parent.firstElementChild;
  for (const [key, next] of wanted) {
    const element = kept.get(key) ?? create(next.tag);
    update(element, drawn.get(element)?.view, next);
    drawn.set(element, { key, view: next });
    if (element === cursor) cursor = element.nextElementSibling;
    else parent.insertBefore(element, cursor);
  }
}

const create = (tag: string) =>
  SVG_TAGS.includes(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);

function update(element: HTMLElement | SVGElement, before: View | undefined, { attributes, content }: View): void {
  for (const name of Object.keys({ ...before?.attributes, ...attributes })) {
    const value = attributes[name];
    if (name === 'key' || value === before?.attributes[name]) continue;
    if (name.startsWith('--')) element.style.setProperty(name, String(value ?? ''));
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  if (typeof content === 'string') {
    if (content !== before?.content) element.textContent = content;
    return;
  }
  if (typeof before?.content === 'string') element.textContent = '';
  patch(element, content);
}
