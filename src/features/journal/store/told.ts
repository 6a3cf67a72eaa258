// What sessions have been told, so that they hear it once. Each is a file that only one process can make.
import fs from 'node:fs';
import { createOnce, ifPresent, listFolder, readText, statOf, touch } from '../../../base/files/files';
import { shortHash } from '../../../base/text/text';
import { type Journal, parseRecord } from '../../../core/sessions/store/journal';

type Topic = 'losses' | 'dependencies';

const topicDir = ({ dir }: Journal, topic: Topic) => `${dir}/told/${topic}`;

const factFile = (journal: Journal, topic: Topic, fact: object) =>
  `${topicDir(journal, topic)}/${shortHash(JSON.stringify(fact))}`;

/** Notes a fact, and tells whether it is new. */
export const noteOnce = (journal: Journal, topic: Topic, fact: object): boolean =>
  createOnce(factFile(journal, topic, fact), JSON.stringify(fact));

/** Makes a fact count as noted at an earlier time. */
export function backdate(journal: Journal, topic: Topic, fact: object, time: number): void {
  ifPresent(() => touch(factFile(journal, topic, fact), time));
}

const filesOfTopic = (journal: Journal, topic: Topic) =>
  listFolder(topicDir(journal, topic)).map((name) => `${topicDir(journal, topic)}/${name}`);

const isSince = (file: string, since: number) => (statOf(file)?.mtimeMs ?? 0) >= since;

export const notedSince = (journal: Journal, topic: Topic, since: number): object[] =>
  filesOfTopic(journal, topic).flatMap((file) => (isSince(file, since) && parseRecord(readText(file))) || []);

export function forgetBefore(journal: Journal, time: number): void {
  for (const file of [...filesOfTopic(journal, 'losses'), ...filesOfTopic(journal, 'dependencies')])
    if (!isSince(file, time)) fs.rmSync(file, { force: true });
}
