import { oneLine } from '../../../base/text/text';
import type { Terms } from '../../../core/contracts/rules/types';
import type { Claim, Lease } from '../../../core/ledger/rules/claim';
import type { LedgerEvent } from '../../../core/ledger/rules/events';
import type { Preflight } from '../../../core/ownership/rules/preflight';
import type { localResult } from '../../../core/packages/rules/contents';
import type { Drift } from '../../drift/rules/drift';
import type { StopReason } from '../../drift/rules/stopReasons';
import type { Conflict } from '../../edits/rules/edits';
import type { GateReport, QueueState } from '../../gate/rules/report';
import type { Destination, Item, Tone } from './types';

export interface BoardFacts {
  now: number;
  tasks: readonly TaskFacts[];
  omitted: number;
  problems: readonly string[];
  /** What each package's checks add up to. A package that cannot be read is absent. */
  localResults: ReadonlyMap<string, LocalResult>;
  isDone(task: string): boolean;
  /** The claimed or done task whose paths hold a file. */
  taskAt(path: string): string | undefined;
}

/** A task has a claim, or a preflight while it is open, or neither once it is done. */
export interface TaskFacts {
  terms: Terms;
  /** Oldest first. */
  events: readonly TaskEvent[];
  claim?: Claim;
  lease?: Lease;
  watch?: Observed;
  preflight?: Preflight;
}

/** What only a look at a claim's worktree tells. */
export interface Observed {
  drift: readonly Drift[];
  conflicts: readonly Conflict[];
  /** What the gate finds in its package now, as the Integration view shows it. */
  gate?: { report: GateReport; state: QueueState };
  stopReasons: readonly StopReason[];
}

export type TaskEvent = Extract<LedgerEvent, { claim: string }>;
export type LocalResult = ReturnType<typeof localResult>;

const LONGEST_DETAIL = 500;

/** Every text on the board passes through here, or through `oneLine` itself. */
export function item(key: readonly string[], label: string, detail: string, tone: Tone, opens: Destination): Item {
  const short = detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail;
  return { id: JSON.stringify(key), label: oneLine(label), detail: oneLine(short), tone, opens };
}
