// The rules of certainty: who made a change, from the calls that were under way.
import { PERSON } from '../../../core/sessions/rules/session';
import type { BeginEntry, Entry, VersionEntry } from './entries';
import type { Stroke } from './weave';

export interface LoggedCall extends BeginEntry {
  /** Undefined while it has not reported its end. */
  end?: number;
}

/** An event may arrive twice. The last start counts, and the first end after it. */
export function callsOf(entries: readonly Entry[]): LoggedCall[] {
  const open = new Map<string, LoggedCall>();
  const ended: LoggedCall[] = [];
  for (const entry of entries) {
    if (entry.kind === 'begin') open.set(entry.call, entry);
    const call = entry.kind === 'end' ? open.get(entry.call) : undefined;
    if (!call) continue;
    ended.push({ ...call, end: entry.at });
    open.delete(call.call);
  }
  return [...ended, ...open.values()];
}

/** A call that was refused or failed never ends. */
const OPEN_FOR_MS = 600_000;

export const callsAt = (calls: readonly LoggedCall[], { at }: Pick<VersionEntry, 'at'>, before = at): LoggedCall[] =>
  calls.filter((call) => call.at < at && (call.end === undefined ? before - call.at < OPEN_FOR_MS : at <= call.end));

/** The change that led to a version. */
export interface WeaveStep {
  at: number;
  /** Null where nobody, or more than one session, made it. */
  session: string | null;
  /** It was aimed at the lines that it changed, unlike a command or a whole new file. */
  targeted: boolean;
  lands?: boolean;
  /** The one replacement that it says it is. */
  replaces?: { old: string; new: string };
  strokesFor(removed: readonly string[], added: readonly string[]): { removed: Stroke[]; added: Stroke[] };
}

export const isCertain = ({ how, end }: LoggedCall): boolean =>
  end !== undefined && (how === 'edit' || how === 'named');

/** A change during such a call is not put down to another one that merely ran at the time. */
export const explainsChange = (call: LoggedCall): boolean => isCertain(call) || call.how === 'git';

export function stepOf(underWay: readonly LoggedCall[], at: number): WeaveStep {
  // A save takes a moment, so a command that names the file merely ran at the time.
  const isSave = underWay.some((call) => call.session === PERSON && isCertain(call));
  const calls = underWay.filter(({ how }) => !isSave || how !== 'named');
  const certain = calls.filter(isCertain);
  const git = calls.filter(({ how }) => how === 'git');
  const targeted = certain.length > 0 && certain.every((call) => call.how === 'edit' && (call.old ?? !call.new));
  const rivals = [...certain, ...git, ...calls.filter(({ how, end }) => how === 'edit' && end === undefined)];
  if (certain.length > 0 && new Set(rivals.map(({ session }) => session)).size > 1) {
    const strokesFor = (removed: readonly string[], added: readonly string[]) => byText(rivals, removed, added, at);
    return { at, session: null, targeted, strokesFor };
  }
  // An edit that never reported its end may as well have made the change.
  const likely = soleOf([...calls.filter(({ how }) => how === 'likely'), ...rivals]);
  const stroke =
    certain[0] !== undefined || git.length > 0
      ? strokeOf(certain[0] ?? git[0], at)
      : { ...strokeOf(likely, at), likely: likely?.end !== undefined && likely.session !== null };
  return {
    at,
    session: stroke.session,
    targeted,
    lands: git.some(({ lands }) => lands),
    replaces: replacementOf(certain),
    strokesFor: (removed, added) => ({ removed: removed.map(() => stroke), added: added.map(() => stroke) }),
  };
}

function replacementOf([call, other]: readonly LoggedCall[]): WeaveStep['replaces'] {
  const asTokens = (text: string) => Buffer.from(text).toString('latin1');
  return call?.how === 'edit' && call.old && call.new !== undefined && !other
    ? { old: asTokens(call.old), new: asTokens(call.new) }
    : undefined;
}

function strokeOf(call: LoggedCall | undefined, at: number): Stroke {
  if (call?.how === 'git') return { session: null, at, byGit: true };
  return call?.end === undefined ? { session: null, at } : { session: call.session, at, work: call.work };
}

const soleOf = (calls: readonly LoggedCall[]) =>
  new Set(calls.map(({ session }) => session)).size === 1 ? calls[0] : undefined;

/** Where calls overlap, their own text decides. A line that tells nothing, such as a brace, goes with the one above. */
function byText(calls: readonly LoggedCall[], removed: readonly string[], added: readonly string[], at: number) {
  const [removers, adders] = [explainers(calls, removed, 'old'), explainers(calls, added, 'new')];
  const known = [...removers, ...adders].filter((found) => soleOf(found));
  const ofHunk = (side: 'old' | 'new') => {
    if (known.length > 0) return soleOf(known.flat());
    const git = calls.find(({ how }) => how === 'git');
    const vague = calls.filter(
      (call) => isCertain(call) && (call[side] === undefined || (call.how === 'named' && !git)),
    );
    return vague.length > 0 ? soleOf(vague) : (git ?? soleOf(calls.filter(isCertain)));
  };
  const strokes = (all: LoggedCall[][], tokens: readonly string[], side: 'old' | 'new') => {
    let above = all.map(soleOf).find(Boolean);
    return all.map((found, index) => {
      const isSilent = linesOf(tokens[index], 'latin1').length === 0;
      const goesOn = above && (isSilent || found.includes(above));
      above = goesOn && !soleOf(found) ? above : found.length > 0 ? soleOf(found) : ofHunk(side);
      return strokeOf(above, at);
    });
  };
  return { removed: strokes(removers, removed, 'old'), added: strokes(adders, added, 'new') };
}

/** For each line, the calls whose text has it. One that has ended comes first, and a whole line before a part of one. */
function explainers(calls: readonly LoggedCall[], tokens: readonly string[], side: 'old' | 'new'): LoggedCall[][] {
  const changed = new Map(
    calls.map((call) => {
      const kept = new Set(call.how === 'edit' ? linesOf(call[side === 'old' ? 'new' : 'old']) : []);
      return [call, linesOf(call[side]).filter((line) => !kept.has(line))];
    }),
  );
  return tokens.map((token) => {
    const [line] = linesOf(token, 'latin1');
    if (line === undefined) return [];
    const whole = (call: LoggedCall) =>
      changed.get(call)?.some((text) => (call.how === 'edit' ? text === line : text.includes(line)));
    const part = (call: LoggedCall) => call.how === 'edit' && changed.get(call)?.some((text) => line.includes(text));
    const [ended, open] = [calls.filter(isCertain), calls.filter((call) => !isCertain(call))];
    return (
      [ended.filter(whole), open.filter(whole), ended.filter(part), open.filter(part)].find(
        ({ length }) => length > 0,
      ) ?? []
    );
  });
}

const linesOf = (text = '', encoding: 'utf8' | 'latin1' = 'utf8') =>
  Buffer.from(text, encoding)
    .toString()
    .split('\n')
    .flatMap((line) => (/[\p{L}\p{N}]/u.test(line) ? line.trim() : []));
