import { slug } from '../../../base/text/slug';

export const DONE_FOLDER = '.remit/done';

export const doneRecordName = (task: string): string => `${slug(task)}.md`;
export const doneRecordPath = (task: string): string => `${DONE_FOLDER}/${doneRecordName(task)}`;
