import { ago, oneLine } from '../../../base/text/text';

/** A place in the queue for one or more names. It lasts as long as its processes. */
export interface Hold {
  id: string;
  names: readonly string[];
  /** What it is for, in words that others will read. */
  command: string;
  task?: string;
  owner?: string;
  since: string;
  pid: number;
  /** False while it waits. */
  running: boolean;
  /** It goes before all that wait without this mark, since they wait for its claim to end. */
  privileged?: boolean;
  /** It stands for a claim that is being written. Commands wait for it; it waits for nothing, and bars no claim. */
  claiming?: boolean;
  /** The id of the worktree that it closes to edits. */
  closes?: string;
}

/** The order in which holds are served. */
export function byTurn(a: Hold, b: Hold): number {
  const rank = ({ running, privileged, since, id }: Hold) => `${running ? 0 : 1}${privileged ? 0 : 1}${since}${id}`;
  return rank(a) < rank(b) ? -1 : 1;
}

/** The holds that `own` must let go first. One that runs is always among them, even if `own` says that it runs too. */
export function holdsAhead(own: Hold, holds: readonly Hold[]): Hold[] {
  return holds.filter(
    (other) =>
      other.id !== own.id &&
      other.names.some((name) => own.names.includes(name)) &&
      (other.running || byTurn(other, own) < 0),
  );
}

export const worktreeName = (worktree: string): string => `tree:${worktree}`;

const RESOURCE = 'resource:';

export const resourceName = (resource: string): string => RESOURCE + resource;

export const resourcesOf = ({ names }: Hold): string[] =>
  names.filter((name) => name.startsWith(RESOURCE)).map((name) => name.slice(RESOURCE.length));

export function describeHold({ owner = 'another session', task, command, running, since, pid }: Hold, now: number) {
  const who = task === undefined ? owner : `${owner} (${task})`;
  return oneLine(
    `${who} ${running ? 'runs' : 'waits to run'} "${command}", asked ${ago(since, now)} by process ${pid}`,
  );
}
