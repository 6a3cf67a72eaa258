import fs from 'node:fs';
import { listFolder, replaceFile, statOf } from '../../../base/files/files';
import type { Journal } from '../../../core/sessions/store/journal';
import { readSessions, removeSession } from '../../../core/sessions/store/sessions';
import { entriesOf, versionsIn } from '../rules/entries';
import { allFolders, readLogIn, readSeen } from './logs';
import { madeFile } from './made';
import { messageFile } from './messages';
import { forgetBefore } from './told';

export const JOURNAL_LIMITS = { ms: 14 * 86_400_000, bytes: 500 << 20 };
const PRUNE_EVERY_MS = 600_000;

export function pruneIfDue(journal: Journal): void {
  const stamp = `${journal.dir}/pruned`;
  if (Math.abs(Date.now() - (statOf(stamp)?.mtimeMs ?? 0)) < PRUNE_EVERY_MS) return;
  replaceFile(stamp, '');
  prune(journal, Date.now(), JOURNAL_LIMITS);
}

interface Copy {
  file: string;
  at: number;
  bytes: number;
  /** `live`: the file has not been clean since. `lost`: it became clean, and not by a commit. */
  fate: 'live' | 'lost' | 'committed';
}

/** Drops what is too old, and then what is too much: committed work first, and live work never. */
export function prune(journal: Journal, now: number, limits: typeof JOURNAL_LIMITS): void {
  const copies: Copy[] = [];
  const writers = new Set<string | null>();
  for (const folder of allFolders(journal)) {
    const { entries, path } = readLogIn(folder);
    const isDirty = path !== undefined && readSeen(journal, path) !== undefined;
    if (!isDirty && now - (statOf(`${folder}/log`)?.mtimeMs ?? statOf(folder)?.mtimeMs ?? now) > limits.ms) {
      fs.rmSync(folder, { recursive: true, force: true });
      continue;
    }
    for (const { session } of [...entriesOf(entries, 'begin'), ...entriesOf(entries, 'assign')]) writers.add(session);
    const cleanings = versionsIn(entries).filter(({ commit }) => commit !== undefined);
    for (const name of listFolder(folder).filter((other) => other !== 'log')) {
      const [file, at] = [`${folder}/${name}`, Number.parseInt(name)];
      const next = cleanings.find((version) => version.at > at);
      const fate = next?.wasCommitted ? 'committed' : next || !isDirty ? 'lost' : 'live';
      copies.push({ file, at, bytes: statOf(file)?.size ?? 0, fate });
    }
  }

  let excess = copies.reduce((sum, { bytes }) => sum + bytes, 0) - limits.bytes;
  const spare = copies.filter(({ fate }) => fate !== 'live');
  for (const { file, at, bytes } of spare.sort((a, b) => a.fate.localeCompare(b.fate) || a.at - b.at)) {
    if (excess <= 0 && now - at <= limits.ms) continue;
    fs.rmSync(file, { force: true });
    excess -= bytes;
  }
  for (const { id, lastActivity } of readSessions(journal))
    if (!writers.has(id) && now - lastActivity > limits.ms) {
      removeSession(journal, id);
      for (const file of [madeFile(journal, id), messageFile(journal, id)]) fs.rmSync(file, { force: true });
    }
  forgetBefore(journal, now - limits.ms);
}
