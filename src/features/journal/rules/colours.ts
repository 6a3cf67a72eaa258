/** Gives each id one of `count` colours. One that had a colour keeps it, and a new one gets the least used. */
export function coloursFor(
  ids: readonly string[],
  before: ReadonlyMap<string, number>,
  count: number,
): Map<string, number> {
  const colours = new Map([...before].filter(([id]) => ids.includes(id)));
  for (const id of ids.filter((other) => !colours.has(other))) {
    const uses = Array.from(
      { length: count },
      (_, colour) => [...colours.values()].filter((used) => used === colour).length,
    );
    colours.set(id, uses.indexOf(Math.min(...uses)));
  }
  return colours;
}
