import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface Figure {
  name: string;
  value: number;
  /** Milliseconds, unless it says otherwise. */
  unit?: string;
  /** Measured in the same run, in the same unit. */
  baseline?: { name: string; value: number };
  goal?: { atMost: number } | { timesBaseline: number } | { timesAsFast: number };
}

/** Prints a figure beside its baseline and its goal. A missed goal fails the run. */
export function report({ name, value, unit = 'ms', baseline, goal }: Figure): void {
  const parts = [`${rounded(value)} ${unit}`];
  if (baseline) {
    const ratio = value / baseline.value;
    const comparison = ratio < 0.5 ? `${rounded(1 / ratio)} times as fast` : `${rounded(ratio)} times that`;
    parts.push(`${baseline.name} ${rounded(baseline.value)} ${unit} (${comparison})`);
  }
  if (goal) {
    const { limit, wording } = readGoal(goal, baseline?.value ?? NaN, unit);
    const isMet = value <= limit;
    parts.push(`goal ${wording}: ${isMet ? 'met' : 'MISSED'}`);
    if (!isMet) process.exitCode = 1;
  }
  console.log(`  ${name}: ${parts.join('; ')}`);
}

/** The median time of some work, in milliseconds. What `prepare` returns is handed to each run, and is not timed. */
export function medianTime<T = undefined>(work: (prepared: T) => unknown, runs = 9, prepare?: () => T): number {
  return median(
    Array.from({ length: runs }, () => {
      const prepared = prepare?.() as T;
      const start = performance.now();
      work(prepared);
      return performance.now() - start;
    }),
  );
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** A file of the optional public data beside the project. Where it is absent, this says so. */
export function optionalData(name: string): string | undefined {
  const file = path.join(__dirname, '../../shared/data', name);
  if (existsSync(file)) return readFileSync(file, 'utf8');
  console.log(`  Skipped: ../shared/data/${name} is absent.`);
  return undefined;
}

function readGoal(goal: NonNullable<Figure['goal']>, baseline: number, unit: string) {
  if ('atMost' in goal) return { limit: goal.atMost, wording: `at most ${goal.atMost} ${unit}` };
  if ('timesAsFast' in goal)
    return { limit: baseline / goal.timesAsFast, wording: `${goal.timesAsFast} times as fast` };
  return { limit: baseline * goal.timesBaseline, wording: `at most ${goal.timesBaseline} times` };
}

function rounded(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}
