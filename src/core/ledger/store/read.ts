import { RemitError } from '../../../base/errors';
import { listFolder, parseStored, readText } from '../../../base/files/files';
import type { LedgerEvent } from '../rules/events';
import { applyEvent, EMPTY_LEDGER, type LedgerState } from '../rules/state';
import { archiveFile, checkpointFile, eventFile, ledgerDir, numbersIn, SEGMENT } from './layout';

/** The state after the last event. It takes no lock and writes nothing, and throws when an event is damaged or missing. */
export function readLedger(stateDir: string): LedgerState {
  const dir = ledgerDir(stateDir);
  const { names, checkpoint } = newestCheckpoint(dir);
  let state = checkpoint;
  for (const event of eventsFrom(dir, state.seq + 1)) {
    try {
      state = applyEvent(state, event);
    } catch {
      throw damaged(eventFile(dir, state.seq + 1));
    }
  }
  const highest = Math.max(numbersIn(names, '.json')[0] ?? 0, numbersIn(names, '.checkpoint')[0] ?? 0);
  if (highest > state.seq) throw damaged(eventFile(dir, state.seq + 1));
  return state;
}

/** Every event once, in the order in which this clone learned of it. The bookkeeping of a sync is left out. */
export function* readHistory(stateDir: string): Generator<LedgerEvent> {
  const seen = new Set<string>();
  for (const entry of eventsFrom(ledgerDir(stateDir), 1)) {
    const received = entry.type === 'joined' || entry.type === 'synced' ? entry.events : [];
    for (const event of received) {
      if (!seen.has(event.id)) yield event;
      seen.add(event.id);
    }
    seen.add(entry.id);
    if (entry.type === 'joined') yield { ...entry, events: [] };
    else if (entry.type !== 'synced' && entry.type !== 'noted') yield entry;
  }
}

/** `first` is the first number of a segment. */
export function* eventsFrom(dir: string, first: number): Generator<LedgerEvent> {
  for (let start = first; ; start += SEGMENT) {
    const { lines, archived } = readSegment(dir, start);
    for (const [offset, line] of lines.entries()) {
      const file = archived ? archiveFile(dir, start) : eventFile(dir, start + offset);
      const event = parseStored(line, file);
      if (!event || !('type' in event)) throw damaged(file);
      yield event as LedgerEvent;
    }
    if (archived && lines.length !== SEGMENT) throw damaged(archiveFile(dir, start));
    if (lines.length < SEGMENT) return;
  }
}

/**
 * The archive is looked for last, and wins. Loose events are deleted only after it exists, so a loose file that was
 * read while there was no archive is the real event, and not one that a slow writer linked to a freed name.
 */
export function readSegment(dir: string, start: number): { lines: string[]; archived: boolean } {
  const lines: string[] = [];
  while (lines.length < SEGMENT) {
    const text = readText(eventFile(dir, start + lines.length));
    if (text === undefined) break;
    lines.push(text.trimEnd());
  }
  const archive = readText(archiveFile(dir, start));
  return archive === undefined ? { lines, archived: false } : { lines: archive.trimEnd().split('\n'), archived: true };
}

/** A checkpoint is only a cache: without a sound one, the archives are replayed. */
function newestCheckpoint(dir: string, tries = 3): { names: string[]; checkpoint: LedgerState } {
  const names = listFolder(dir);
  for (const seq of numbersIn(names, '.checkpoint')) {
    const file = checkpointFile(dir, seq);
    const text = readText(file);
    if (text === undefined && tries > 0) return newestCheckpoint(dir, tries - 1);
    const stored = parseStored(text, file) as { state?: LedgerState } | undefined;
    if (stored?.state?.seq === seq) return { names, checkpoint: stored.state };
  }
  return { names, checkpoint: EMPTY_LEDGER };
}

function damaged(file: string): RemitError {
  return new RemitError(
    'environment',
    'ledger_damaged',
    `The ledger is damaged at ${file}, so nothing can be claimed or gated. Run "remit doctor".`,
  );
}
