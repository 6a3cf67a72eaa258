// The commits and stash entries that each session made, a line for each: its id, its likeness, and the call.
import fs from 'node:fs';
import { listFolder, readText } from '../../../base/files/files';
import { type LoggedCommit, stashBranch } from '../../../base/git/history';
import { shortHash } from '../../../base/text/text';
import type { Journal } from '../../../core/sessions/store/journal';

export const madeFile = ({ dir }: Journal, session: string): string => `${dir}/made/${session}`;

/** This outlasts a rebase. Stash entries are never rebased, and are often alike. */
const likenessOf = ({ id, authored, subject }: LoggedCommit) =>
  stashBranch(subject) === undefined ? `${authored}-${shortHash(subject)}` : id;

/** `call` is the time at which the command began. */
export function appendMade(journal: Journal, session: string, commits: readonly LoggedCommit[], call = 0): void {
  if (commits.length === 0) return;
  fs.mkdirSync(`${journal.dir}/made`, { recursive: true });
  fs.appendFileSync(
    madeFile(journal, session),
    commits.map((commit) => `\n${commit.id} ${likenessOf(commit)} @${call}`).join(''),
  );
}

export const countMade = (journal: Journal, session: string, call: number): number =>
  (readText(madeFile(journal, session)) ?? '').split(` @${call}`).length - 1;

export interface Maker {
  journal: Journal;
  session: string;
}

/** Gives a function that tells who made a commit, among the sessions of these journals. */
export function readMakers(journals: readonly Journal[]): (commit: LoggedCommit) => Maker[] {
  const makers = new Map<string, Maker[]>();
  for (const journal of journals)
    for (const session of listFolder(`${journal.dir}/made`))
      for (const key of new Set(readText(madeFile(journal, session))?.match(/\S+/g)))
        makers.set(key, [...(makers.get(key) ?? []), { journal, session }]);
  return (commit) => makers.get(commit.id) ?? makers.get(likenessOf(commit)) ?? [];
}
