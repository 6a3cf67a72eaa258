import type { LinkKind, MarkKind } from '../rules/types';
import { type View, view } from './dom';

export type Icon = MarkKind | LinkKind | 'contract' | 'passed' | 'passedTwice' | 'failed' | 'unknown';

/** Strokes on a grid of 16. */
const PATHS: Record<Icon, string> = {
  contract: 'M4 2h5l3 3v9H4zM6.5 8h3M6.5 11h3',
  claim: 'M4.5 14V2.5h8l-2 3 2 3h-8',
  pause: 'M6 4v8M10 4v8',
  resume: 'M5.5 3.5v9l7-4.5z',
  stop: 'M4.5 4.5h7v7h-7z',
  return: 'M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7',
  release: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 4.8-1',
  handoff: 'M3 5.5h10l-3-3M13 10.5H3l3 3',
  delivery: 'M8 2 2.5 5v6L8 14l5.5-3V5zM2.5 5 8 8l5.5-3M8 8v6',
  gate: 'M8 2 3 4v4c0 3 2.5 5 5 6 2.5-1 5-3 5-6V4z',
  done: 'M3.5 8.5l3 3 6-7',
  other: 'M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2',
  dependency: 'M4 3v7h9l-3-3M13 10l-3 3',
  overlap: 'M2.5 2.5h7v7h-7zM6.5 6.5h7v7h-7z',
  conflict: 'M9 2 4 9h4l-1 5 5-7H8z',
  drift: 'M2 6c2-3 4 0 6 0s4-1 6-2M2 12c2-3 4 0 6 0s4-1 6-2',
  passed: 'M3.5 8.5l3 3 6-7',
  passedTwice: 'M1 8.5l3 3 6-7M8 10.5l1 1 6-7',
  failed: 'M4 4l8 8M12 4l-8 8',
  unknown: 'M4.5 8h7',
};

export const icon = (name: Icon): View =>
  view('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, [view('path', { d: PATHS[name] })]);
