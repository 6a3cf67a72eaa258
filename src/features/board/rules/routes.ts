import type { Link, LinkKind } from './types';

const MOST_COLUMNS = 6;
const GRAVEST_FIRST: readonly LinkKind[] = ['conflict', 'drift', 'overlap', 'dependency'];

/** One upright line beside the lanes, which joins a lane to all those that it affects in one way. Rows count from 0. */
export interface Route {
  kind: LinkKind;
  from: number;
  to: number[];
  top: number;
  bottom: number;
  /** 0 is next to the lanes. */
  column: number;
}

/** Routes the links between `tasks` so that no two lines share a stretch. Where there is no room, the gravest win. */
export function routeLinks(tasks: readonly string[], links: readonly Link[]): Route[] {
  const rows = new Map(tasks.map((task, row) => [task, row]));
  const bundles = new Map<string, Omit<Route, 'column'>>();
  for (const link of links) {
    const [from, to] = [rows.get(link.from), rows.get(link.to)];
    if (from === undefined || to === undefined) continue;
    const key = `${link.kind} ${from}`;
    const targets = [...(bundles.get(key)?.to ?? []), to];
    bundles.set(key, {
      kind: link.kind,
      from,
      to: targets,
      top: Math.min(from, ...targets),
      bottom: Math.max(from, ...targets),
    });
  }

  const routes: Route[] = [];
  const ordered = [...bundles.values()].sort(
    (a, b) => GRAVEST_FIRST.indexOf(a.kind) - GRAVEST_FIRST.indexOf(b.kind) || a.bottom - a.top - (b.bottom - b.top),
  );
  for (const bundle of ordered) {
    const taken = new Set(
      routes.filter(({ top, bottom }) => top <= bundle.bottom && bundle.top <= bottom).map(({ column }) => column),
    );
    let column = 0;
    while (taken.has(column)) column++;
    if (column < MOST_COLUMNS) routes.push({ ...bundle, column });
  }
  return routes;
}
