import { slug } from '../../../base/text/slug';
import { isPlan, planId, summaryOf } from './plans';
import { type Problem, TASKS_FOLDER } from './types';

export const DONE_FOLDER = '.remit/done';

const doneRecordName = (task: string): string => `${slug(task)}.md`;
export const doneRecordPath = (task: string): string => `${DONE_FOLDER}/${doneRecordName(task)}`;

/** Whether these files, from the root, show a task as done: by its done record, or by the summary beside its plan. */
export function isDoneBy(files: ReadonlySet<string>, task: string, contractFile = ''): boolean {
  if (files.size === 0) return false;
  return files.has(doneRecordPath(task)) || (isPlan(task, contractFile) && files.has(summaryOf(contractFile)));
}

/** A plan that is done is history, and nobody should be asked to mend it. */
export const withoutDonePlans = (problems: readonly Problem[], files: ReadonlySet<string>): Problem[] =>
  problems.filter(({ file }) => {
    const task = planId(file);
    return task === undefined || !isDoneBy(files, task, file);
  });

/** Where Remit writes a task's contract. */
export const newContractFile = (task: string): string => `${TASKS_FOLDER}/${slug(task)}.yaml`;
