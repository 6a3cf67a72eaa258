// What sessions have been told, so that they hear it once. Each is a file that only one process can make.
import fs from 'node:fs';
import { createOnce, listFolder, readText, statOf } from '../../../base/files/files';
import { shortHash } from '../../../base/text/text';
import { type Journal, parseRecord } from '../../../core/sessions/store/journal';

type Topic = 'losses' | 'dependencies';

const topicDir = ({ dir }: Journal, topic: Topic) => `${dir}/told/${topic}`;

/** Notes a fact, and tells whether it is new. */
export const noteOnce = (journal: Journal, topic: Topic, fact: object): boolean =>
  createOnce(`${topicDir(journal, topic)}/${shortHash(JSON.stringify(fact))}`, JSON.stringify(fact));

const filesOfTopic = (journal: Journal, topic: Topic) =>
  listFolder(topicDir(journal, topic)).map((name) => `${topicDir(journal, topic)}/${name}`);

const isSince = (file: string, since: number) => (statOf(file)?.mtimeMs ?? 0) >= since;

export const notedSince = (journal: Journal, topic: Topic, since: number): object[] =>
  filesOfTopic(journal, topic).flatMap((file) => (isSince(file, since) && parseRecord(readText(file))) || []);

export function forgetBefore(journal: Journal, time: number): void {
  for (const file of [...filesOfTopic(journal, 'losses'), ...filesOfTopic(journal, 'dependencies')])
    if (!isSince(file, time)) fs.rmSync(file, { force: true });
}
