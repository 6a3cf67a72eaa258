// Reads a ledger that `readLedger` may refuse, number by number.
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { listFolder, parseStored, readStored, readText, replaceFile, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { type LedgerEvent, ledgerEvent } from '../../../core/ledger/rules/events';
import { applyEvent, EMPTY_LEDGER, type LedgerState } from '../../../core/ledger/rules/state';
import {
  archiveFile,
  checkpointFile,
  eventFile,
  ledgerDir,
  numbersIn,
  SEGMENT,
} from '../../../core/ledger/store/layout';
import { copyAside } from './aside';

export interface LedgerSurvey {
  /** An event for every number that was ever used. */
  history: LedgerEvent[];
  /** The numbers for which `history` holds a stand-in that is not on disk yet. */
  lost: number[];
  /** What `history` adds up to. */
  replayed: LedgerState;
  /** What readers will see. A sound checkpoint remembers the effect of events that were lost before it. */
  state: LedgerState;
  /** The number of that checkpoint, or 0. */
  checkpointed: number;
  /** The files that are damaged or missing, with what each should hold. */
  rewrites: { file: string; content: string }[];
}

/** A gap this wide comes from a stray file, and filling it would fill the disk. */
const MOST_LOST = 200_000;

export function surveyLedger({ stateDir }: Location, standIn: () => LedgerEvent): LedgerSurvey {
  const dir = ledgerDir(stateDir);
  const names = listFolder(dir);
  const checkpoints = numbersIn(names, '.checkpoint');
  const [lastArchive = 1 - SEGMENT] = numbersIn(listFolder(path.dirname(archiveFile(dir, 1))), '.jsonl');
  const highest = Math.max(numbersIn(names, '.json')[0] ?? 0, checkpoints[0] ?? 0, lastArchive + SEGMENT - 1);

  const history: LedgerEvent[] = [];
  const lost: number[] = [];
  const rewrites: LedgerSurvey['rewrites'] = [];
  for (let start = 1; start <= highest; start += SEGMENT) {
    const { found, isIntact } = salvageSegment(dir, start, Math.min(SEGMENT, highest - start + 1));
    const events = found.map((event) => event ?? standIn());
    const gaps = found.flatMap((event, offset) => (event ? [] : start + offset));
    history.push(...events);
    if (lost.push(...gaps) > MOST_LOST) throw strayFile(dir, highest);
    if (isIntact) continue;
    const line = (event: LedgerEvent | undefined) => `${JSON.stringify(event)}\n`;
    const archive = archiveFile(dir, start);
    if (events.length === SEGMENT && (readText(archive) !== undefined || gaps.length === SEGMENT))
      rewrites.push({ file: archive, content: events.map(line).join('') });
    else rewrites.push(...gaps.map((seq) => ({ file: eventFile(dir, seq), content: line(history[seq - 1]) })));
  }

  let [replayed, state, checkpointed, hasLoss] = [EMPTY_LEDGER, EMPTY_LEDGER, 0, false];
  for (const event of history) {
    [replayed, state] = [applyEvent(replayed, event), applyEvent(state, event)];
    hasLoss ||= event.type === 'lost';
    const file = checkpointFile(dir, state.seq);
    const text = checkpoints.includes(state.seq) ? readText(file) : undefined;
    if (text === undefined) continue;
    const stored = (parseStored(text, file) as { state?: LedgerState } | undefined)?.state;
    if (hasLoss ? isWhole(stored, state.seq) : JSON.stringify(stored) === JSON.stringify(state))
      [state, checkpointed] = [stored ?? state, state.seq];
    else rewrites.push({ file, content: storedText({ state }) });
  }
  return { history, lost, replayed, state, checkpointed, rewrites };
}

export function rewriteLedger(location: Location, { rewrites }: LedgerSurvey): void {
  for (const { file, content } of rewrites) {
    copyAside(location, file);
    replaceFile(file, content, { flush: true });
  }
}

/** As in `readSegment`, the archive is looked for last, and wins. */
function salvageSegment(dir: string, start: number, length: number) {
  const loose = Array.from({ length }, (_, offset) => soundEvent(readStored(eventFile(dir, start + offset))));
  const archive = archiveFile(dir, start);
  const lines = readText(archive)?.trimEnd().split('\n');
  if (!lines) return { found: loose, isIntact: loose.every(Boolean) };
  const archived = lines.map((line) => soundEvent(parseStored(line, archive)));
  // Where line ends were lost or added, the order of the events is still known, though their numbers are not.
  const inOrder = lines.length === SEGMENT ? archived : archived.filter(Boolean);
  const found = Array.from({ length: SEGMENT }, (_, offset) => inOrder[offset]);
  return { found, isIntact: lines.length === SEGMENT && found.every(Boolean) };
}

/** The event as it was stored, since parsing would drop the keys that a later release added. */
const soundEvent = (stored: object | undefined) =>
  stored && ledgerEvent.safeParse(stored).success ? (stored as LedgerEvent) : undefined;

const isWhole = (state: LedgerState | undefined, seq: number) =>
  state?.seq === seq && [state.claims, state.ended, state.counters].every(Array.isArray);

const strayFile = (dir: string, highest: number) =>
  new RemitError(
    'environment',
    'ledger_damaged',
    `A file in ${dir} has the number ${highest}, far beyond all others. Move it away, and run this again.`,
  );
