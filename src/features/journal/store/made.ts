// The commits and stash entries that each session made, a line for each.
import fs from 'node:fs';
import { listFolder, readText } from '../../../base/files/files';
import type { LoggedCommit } from '../../../base/git/history';
import { shortHash } from '../../../base/text/text';
import type { Journal } from '../../../core/sessions/store/journal';

export const madeFile = ({ dir }: Journal, session: string): string => `${dir}/made/${session}`;

/** This outlasts a rebase. */
const likenessOf = ({ authored, subject }: LoggedCommit) => `${authored}-${shortHash(subject)}`;

export function appendMade(journal: Journal, session: string, commits: readonly LoggedCommit[]): void {
  if (commits.length === 0) return;
  fs.mkdirSync(`${journal.dir}/made`, { recursive: true });
  fs.appendFileSync(
    madeFile(journal, session),
    commits.map((commit) => `\n${commit.id} ${likenessOf(commit)}`).join(''),
  );
}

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
