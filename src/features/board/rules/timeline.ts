import type { Tick } from './types';

/** The units that elapsed time shares out. Marks that would touch add their own. */
const TIME_ROOM = 12;
const TICK_ROOM = 4.5;
/** A gap shorter than this takes next to no room. */
const SHORT_GAP_MS = 5000;

export interface Timeline {
  /** For each lane, the place of each of its times. */
  places: number[][];
  length: number;
  ticks: Tick[];
}

/**
 * Puts all lanes' times on one axis that ends at `now`. What happened later is never further left, two marks of one
 * lane are at least a unit apart, and a gap takes room by its logarithm, so that seconds and days fit side by side.
 * A lane keeps its own order even when the clocks that wrote it disagree.
 */
export function layOut(lanes: readonly (readonly number[])[], now: number): Timeline {
  const moments = lanes
    .flatMap((times, lane) => {
      let latest = -Infinity;
      return times.map((time) => ({ lane, time: (latest = Math.min(now, Math.max(latest, time))) }));
    })
    .sort((a, b) => a.time - b.time);
  const gaps = moments.map(({ time }, index) => Math.log1p(((moments[index + 1]?.time ?? now) - time) / SHORT_GAP_MS));
  const total = gaps.reduce((sum, gap) => sum + gap, 0);

  const places = lanes.map((): number[] => []);
  const ticks: Tick[] = [];
  let x = 1;
  for (const [index, { lane, time }] of moments.entries()) {
    x = Math.max(x, (places[lane]?.at(-1) ?? 0) + 1);
    places[lane]?.push(x);
    if (x - (ticks.at(-1)?.x ?? -Infinity) >= TICK_ROOM) ticks.push({ x, time });
    x += total > 0 ? (TIME_ROOM * (gaps[index] ?? 0)) / total : 0;
  }
  const length = Math.max(x + 1, TIME_ROOM);
  return { places, length, ticks: ticks.filter((tick) => length - tick.x >= TICK_ROOM) };
}
