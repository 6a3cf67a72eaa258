import path from 'node:path';
import { statOf } from '../../base/files/files';
import { listPaths } from '../../base/git/listing';
import type { Context } from '../../core/context';
import { readHolds } from '../../core/holds/store/holds';
import type { Holder } from '../../core/ownership/rules/ownership';
import { pathIn } from '../../core/paths';
import { readSightings } from '../edits/store/sightings';
import { type Answer, answerFor } from './rules/explanation';
import { findMentions, type Mention } from './rules/mentions';
import { writersIn } from './writers';

export interface Explanation extends Pick<Holder, 'kind' | 'owner' | 'task'> {
  path: string;
  answer: Answer;
  /** When the claim that answers for it last wrote it. */
  lastEdit: string | null;
  message: string;
}

/** Explains each file of the repository that a tool's output names. `directory` is where the tool ran. */
export async function explainOutput(
  context: Context,
  output: string,
  directory: string,
): Promise<(Explanation & Mention)[]> {
  const { location } = context.snapshot;
  const { root, ignoreCase } = location;
  const facts = { files: await listPaths(location), root, ignoreCase, folder: pathIn(location, directory) ?? '' };
  const explain = explainer(context);
  return findMentions(output, facts).map((mention) => ({ ...mention, ...explain(mention.path) }));
}

/** Tells, for any number of paths from the root, who answers for each and whether they are still writing it. */
export function explainer({ snapshot, caller }: Context): (file: string) => Explanation {
  const { location, ownership } = snapshot;
  const here = snapshot.claims.filter(({ worktree }) => worktree === snapshot.worktree);
  const working = new Set(writersIn(snapshot, readHolds(location)).map(({ claim }) => claim?.id));
  const seen = here
    .flatMap(({ work }) => readSightings(location, work))
    .filter(({ uncertain }) => !uncertain)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const latest = new Map(seen.map((entry) => [entry.path, entry]));

  return (file) => {
    const holder = ownership.holderOf(file);
    const sighting = latest.get(file)?.undone ? undefined : latest.get(file);
    const seenWriter = here.find(({ task }) => task === sighting?.task);
    const claim = seenWriter ?? here.find(({ task }) => holder.kind === 'claimed' && task === holder.task);
    // A shell's writes pass no hook, but the disk knows when they were made.
    const modified = statOf(path.join(location.root, file))?.mtime.toISOString();
    const times = [seenWriter && sighting?.at, claim && modified !== undefined && modified >= claim.since && modified];
    const lastEdit = times
      .filter((time) => typeof time === 'string')
      .sort()
      .at(-1);
    const writer = claim && { task: claim.task, owner: claim.owner, working: working.has(claim.id), lastEdit };
    const answer = answerFor({ holder, writer, task: caller.claim?.task, now: Date.now() });
    return {
      path: file,
      kind: holder.kind,
      owner: holder.owner,
      task: holder.task,
      lastEdit: lastEdit ?? null,
      ...answer,
    };
  };
}
