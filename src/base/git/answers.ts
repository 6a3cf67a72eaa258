// What git says of an object that is named by its id never changes, so one action need not ask twice.
import type { Location } from './location';
import { withOptions } from './run';

/** The same worktree, for the length of one action: after that, `git gc` may have taken what an answer names. */
export const remembering = (location: Location): Location => withOptions(location, { answers: new Map() });

/** Asks once, if all `objects` are named by id. Neither a failure nor "none" is kept. Do not change the answer. */
export async function askOnce<T>(
  { gitOptions }: Location,
  objects: readonly string[],
  question: unknown,
  ask: () => Promise<T>,
): Promise<T> {
  const answers = gitOptions?.answers;
  if (!answers || !objects.every((name) => /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(name))) return ask();
  const key = JSON.stringify([objects, question, gitOptions.env?.GIT_OBJECT_DIRECTORY]);
  const answer = (answers.get(key) as T | undefined) ?? (await ask());
  answers.set(key, answer);
  return answer;
}
