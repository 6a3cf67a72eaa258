import type { Clash } from '../ledger/events';
import { ago, count, oneLine, shellWord } from '../text';

/** How this clone stands with its team, as people and programs see it. */
export interface Sharing {
  remote: string;
  /** When the remote last answered. */
  syncedAt: string | null;
  /** How many events wait to be sent. */
  unsent: number;
  /** Why the last try failed, unless a later one worked. */
  failure: { at: string; code: string; message: string } | null;
  clashes: { id: string; task: string; kind: Clash['kind']; message: string; package: string | null }[];
  /** Packages and handoffs that stay on this machine, each with the reason. */
  withheld: { task: string; message: string }[];
}

export function sharingLines(sharing: Sharing, now: number): string[] {
  const { remote, syncedAt, unsent, failure, clashes, withheld } = sharing;
  return [
    `Shared through ${remote}, ${syncedAt === null ? 'not synced yet' : `synced ${ago(syncedAt, now)}`}.`,
    ...(unsent > 0 ? [unsentText(unsent)] : []),
    ...[...(failure ? [failure] : []), ...clashes, ...withheld].map(({ message }) => message),
  ].map(oneLine);
}

export const unsentText = (unsent: number): string =>
  `${count(unsent, 'event is', 'events are')} kept here, to be sent with the next sync.`;

/** `folder` is where the clash's package is. */
export function clashText({ kind, task, detail }: Clash, folder: string | undefined): string {
  const kept = `Your files are untouched${folder === undefined ? '' : `, and your package is in ${folder}`}.`;
  switch (kind) {
    case 'taken_over':
      return `${task} was taken over on another machine, by ${detail}. ${kept} Agree with them who goes on; "remit claim ${shellWord(task)} --take-over" takes it back.`;
    case 'ended':
      return `${task} was ${detail} on another machine. ${kept} Claim a task again to go on.`;
    case 'not_carried':
      return `Your claim on ${task} did not come along: ${detail}. ${kept} Claim it again once that is settled.`;
    case 'number_taken':
      return `The team has also taken ${detail}. Renumber yours with "remit next ${shellWord(task)}".`;
  }
}
