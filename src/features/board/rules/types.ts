// What the editor sends to the board's page. The page is compiled without Node's types, so this file imports nothing.

export interface Board {
  lanes: Lane[];
  links: Link[];
  /** The length of the time axis, whose end is now. One unit is the room that a mark needs. */
  length: number;
  ticks: Tick[];
  /** Tasks that have no lane. */
  omitted: number;
  /** What keeps the board from being complete. */
  problems: string[];
}

export type LaneState = 'ready' | 'blocked' | 'active' | 'stale' | 'paused' | 'stopped' | 'delivered' | 'done';

export interface Lane {
  task: string;
  /** The owner and the title. */
  caption: string;
  state: LaneState;
  /** Somebody must act before the task can go on. */
  needsAttention: boolean;
  contract: Item;
  status: Item;
  spans: TimeSpan[];
  marks: Mark[];
  notes: LaneNote[];
  /** What the owner's checks showed. */
  local?: Item;
  /** What the gate's checks showed on the merged result. */
  global?: Item;
  decision?: Item;
}

export type Tone = 'plain' | 'info' | 'good' | 'warning' | 'bad';

/** Something to read and to click. Its id stays the same from one board to the next. */
export interface Item {
  id: string;
  label: string;
  detail: string;
  tone: Tone;
  opens: Destination;
}

export type Destination =
  { kind: 'contract' | 'claim' | 'findings' | 'drift'; task: string } | { kind: 'package'; package: string };

export type MarkKind =
  'claim' | 'pause' | 'resume' | 'stop' | 'return' | 'release' | 'handoff' | 'delivery' | 'gate' | 'done' | 'other';

export interface Mark extends Item {
  kind: MarkKind;
  time: number;
  x: number;
}

/** A stretch of the time axis in which a claim had one state. */
export interface TimeSpan {
  from: number;
  to: number;
  state: LaneState;
}

export interface Tick {
  x: number;
  time: number;
}

export type LinkKind = 'dependency' | 'overlap' | 'conflict' | 'drift';

export interface LaneNote extends Item {
  kind?: LinkKind;
}

/** `to` depends on `from`, overlaps its claim, was written in by it, or has an input in its paths that changed. */
export interface Link {
  kind: LinkKind;
  from: string;
  to: string;
}

/** All that the page may say. It names an item by its id, and the editor decides what that opens. */
export type PageMessage = { type: 'ready' } | { type: 'open'; id: string };
