import fs from 'node:fs';
import path from 'node:path';
import {
  bestEffort,
  createOnce,
  listFolder,
  readText,
  replaceFile,
  statOf,
  storedText,
  TEMPORARY_SUFFIX,
} from '../../../base/files/files';
import type { LedgerEvent } from '../rules/events';
import { applyEvent, type LedgerState } from '../rules/state';
import { archiveFile, checkpointFile, eventFile, ledgerDir, numbersIn, SEGMENT, segmentStart } from './layout';
import { readLedger, readSegment } from './read';

/**
 * Appends the event that `decide` gives for the current state, and returns the state after it. When another process
 * takes the number first, `decide` is asked again. No lock is held, so a killed writer leaves nothing stuck.
 */
export function transact(stateDir: string, decide: (state: LedgerState) => LedgerEvent | undefined): LedgerState {
  const dir = ledgerDir(stateDir);
  for (;;) {
    const before = readLedger(stateDir);
    const event = decide(before);
    if (!event) return before;
    const after = applyEvent(before, event);
    if (!commit(dir, after.seq, event)) continue;
    if (after.seq % SEGMENT === 0) bestEffort(() => compact(dir, after));
    return after;
  }
}

function commit(dir: string, seq: number, event: LedgerEvent): boolean {
  const line = JSON.stringify(event);
  if (!createOnce(eventFile(dir, seq), `${line}\n`)) return false;
  // A writer that slept through an archiving finds its number's name free again. The archive knows who really had it.
  const archive = readText(archiveFile(dir, seq));
  if (archive === undefined) return true;
  fs.rmSync(eventFile(dir, seq), { force: true });
  return archive.split('\n')[seq - segmentStart(seq)] === line;
}

const ABANDONED_AFTER_MS = 3_600_000;

/** Safe to stop after any step: the next compaction does what is left. */
function compact(dir: string, state: LedgerState): void {
  replaceFile(checkpointFile(dir, state.seq), storedText({ state }));
  const names = listFolder(dir);
  const loose = numbersIn(names, '.json').filter((seq) => seq <= state.seq);
  for (const start of new Set(loose.map(segmentStart).reverse())) {
    const { lines, archived } = readSegment(dir, start);
    if (!archived && lines.length < SEGMENT) return;
    if (!archived) createOnce(archiveFile(dir, start), `${lines.join('\n')}\n`);
  }
  const isAbandoned = (file: string) =>
    file.endsWith(TEMPORARY_SUFFIX) && Date.now() - (statOf(file)?.mtimeMs ?? 0) > ABANDONED_AFTER_MS;
  const spent = [
    ...loose.map((seq) => eventFile(dir, seq)),
    ...numbersIn(names, '.checkpoint').flatMap((seq) => (seq < state.seq ? checkpointFile(dir, seq) : [])),
    ...names.map((name) => path.join(dir, name)).filter(isAbandoned),
  ];
  for (const file of spent) fs.rmSync(file, { force: true });
}
