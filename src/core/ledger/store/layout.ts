import path from 'node:path';

/** Events are checkpointed and archived this many at a time, which bounds what a reader replays. */
export const SEGMENT = 32;

const padded = (n: number) => String(n).padStart(10, '0');

export const ledgerDir = (stateDir: string): string => path.join(stateDir, 'ledger');
/** Some dozens of `path.join` make V8 optimise it, which would cost a hook call 3 ms. */
export const eventFile = (dir: string, seq: number): string => `${dir}${path.sep}${padded(seq)}.json`;
export const checkpointFile = (dir: string, seq: number): string => path.join(dir, `${padded(seq)}.checkpoint`);

/** The first number of the segment that holds `seq`. Numbers start at 1. */
export const segmentStart = (seq: number): number => seq - ((seq - 1) % SEGMENT);

/** The archive that holds event `seq`, one event a line. */
export const archiveFile = (dir: string, seq: number): string =>
  path.join(dir, 'archive', `${padded(segmentStart(seq))}.jsonl`);

/** The numbers of the files in a listing that have this extension, highest first. */
export const numbersIn = (names: readonly string[], extension: string): number[] =>
  names
    .filter((name) => name.slice(10) === extension && /^\d{10}/.test(name))
    .map((name) => Number(name.slice(0, 10)))
    .sort((a, b) => b - a);
