// The two moves of a clone that shares its ledger: take in the remote's events, and push its own after them.
import { setTimeout as sleep } from 'node:timers/promises';
import { RemitError } from '../../base/errors';
import { ensureCloneId } from '../../base/git/location';
import { commitsAfter, hasCommit } from '../../base/git/sideStore';
import { personName } from '../context';
import type { CloneEventBody, Envelope, TeamEvent } from '../ledger/rules/events';
import { applyEvent, type LedgerState } from '../ledger/rules/state';
import { SEGMENT } from '../ledger/store/layout';
import { readLedger } from '../ledger/store/read';
import { transact } from '../ledger/store/write';
import type { Snapshot } from '../snapshot';
import { answerLost, busy, deleted, isRemoteFailure, rewritten } from './rules/failures';
import type { Team } from './rules/team';
import { type Batch, readBatches, unpackBatches, writeBatch } from './store/batches';
import { noteContact } from './store/contact';
import { fetchLedger, pushLedger, remoteTip } from './store/remote';

/** Takes in what the remote has, and gives the state after it. */
export function pull(snapshot: Snapshot): Promise<LedgerState> {
  const { location } = snapshot;
  return inContact(snapshot, async () => {
    const { remote, tip: known } = teamOf(readLedger(location.stateDir));
    const tip = await remoteTip(location, remote);
    if (tip === undefined) throw deleted(remote);
    if (tip !== known || !(await hasCommit(location, tip))) await fetchLedger(location, remote, known);
    const commits = await commitsAfter(location, known, tip);
    if (!commits) throw rewritten(remote);
    return takeIn(snapshot, known, await readBatches(location, remote, commits));
  });
}

const RACE_FOR_MS = 120_000;
/** A remote also rejects a push while another holds the lock on the ref, so one rejection proves little. */
const TRIES_WITHOUT_NEWS = 3;

/**
 * Pushes the unsent events, and then those that `propose` gives for the latest state. When another push was first, it
 * pulls and asks again. Gives the state right after the push that won, or the one for which nothing was proposed.
 */
export async function push(
  snapshot: Snapshot,
  propose: (state: LedgerState) => TeamEvent[] | undefined,
): Promise<LedgerState> {
  const { location } = snapshot;
  const deadline = Date.now() + RACE_FOR_MS;
  /** The commits that were offered on the present tip, any of which may yet turn out to have won. */
  const offered = new Map<string, LedgerState>();
  let isInDoubt = false;
  let state = readLedger(location.stateDir);
  if (!(await hasCommit(location, teamOf(state).tip))) state = await pull(snapshot);

  for (let tries = 0; ; tries++) {
    const { remote, tip, unsent } = teamOf(state);
    const proposed = propose(state);
    if (!proposed || proposed.length + unsent.length === 0) return state;
    const started = Date.now();
    const batch = await writeBatch(location, tip, [...unsent, ...proposed]);
    const after = applyEvent(state, { ...envelopeOf(snapshot), ...syncedBody(tip, [batch]) });
    offered.set(batch.commit, after);
    const failure = await pushLedger(location, remote, batch.commit, tip);
    if (!failure) {
      await inContact(snapshot, () => takeIn(snapshot, tip, [batch]));
      return after;
    }

    isInDoubt ||= failure.fate === 'unanswered';
    const giveUp = (error: RemitError) => noteFailure(snapshot, isInDoubt ? answerLost(remote) : error);
    if (failure.fate === 'unsent') throw giveUp(failure.error);
    // A random wait parts the racers. It does not grow, since that would let newcomers starve whoever has lost most.
    if (tries > 0) await sleep(Math.random() * Math.min(Date.now() - started, 1000));
    try {
      state = await pull(snapshot);
    } catch (error) {
      throw isRemoteFailure(error) ? giveUp(error) : error;
    }

    const [winner] = (await commitsAfter(location, tip, teamOf(state).tip)) ?? [];
    if (winner === undefined) {
      if (offered.size >= TRIES_WITHOUT_NEWS) throw giveUp(failure.error);
      continue;
    }
    const won = offered.get(winner);
    if (won) return won;
    offered.clear();
    isInDoubt = false;
    if (Date.now() > deadline) throw noteFailure(snapshot, busy(remote));
  }
}

export const envelopeOf = (snapshot: Snapshot, agent?: string): Envelope => ({
  version: 1,
  id: crypto.randomUUID(),
  at: new Date().toISOString(),
  by: agent ?? personName(snapshot),
  clone: ensureCloneId(snapshot.location),
});

/** Appends an entry about this clone to its own log. */
export function note(snapshot: Snapshot, decide: (state: LedgerState) => CloneEventBody | undefined): LedgerState {
  const append = (bodyFor: typeof decide) =>
    transact(snapshot.location.stateDir, (state) => {
      const body = bodyFor(state);
      return body && { ...envelopeOf(snapshot), ...body };
    });
  let size = 0;
  let state = append((latest) => {
    const body = decide(latest);
    size = body && 'events' in body ? body.events.length : 0;
    return body;
  });
  // Every hook would replay a long entry until the next checkpoint, so the segment is filled up to reach one now.
  const end = size > SEGMENT ? Math.ceil(state.seq / SEGMENT) * SEGMENT : 0;
  while (state.seq < end) state = append(() => ({ type: 'noted', arrived: [], dismissed: [] }));
  return state;
}

function teamOf({ team }: LedgerState): Team {
  if (team) return team;
  throw new RemitError('input', 'not_shared', 'This clone shares its ledger with nobody. Run "remit share REMOTE".');
}

/** The files come first, so that no reader sees a delivery without its package. */
async function takeIn(snapshot: Snapshot, from: string, batches: readonly Batch[]): Promise<LedgerState> {
  const { location } = snapshot;
  const tips = [from, ...batches.map(({ commit }) => commit)];
  // Another process of this clone may have taken in some of them, or all and more.
  const rest = ({ team }: LedgerState) => {
    const taken = team ? tips.indexOf(team.tip) : -1;
    return team && taken >= 0 && taken < batches.length ? syncedBody(team.tip, batches.slice(taken)) : undefined;
  };
  const before = readLedger(location.stateDir);
  const body = rest(before);
  if (!body) return before;
  await unpackBatches(location, batches, applyEvent(before, { ...envelopeOf(snapshot), ...body }));
  return note(snapshot, rest);
}

const syncedBody = (from: string, batches: readonly Batch[]): CloneEventBody => ({
  type: 'synced',
  from,
  tip: batches.at(-1)?.commit ?? from,
  events: batches.flatMap(({ events }) => events),
});

async function inContact(snapshot: Snapshot, exchange: () => Promise<LedgerState>): Promise<LedgerState> {
  try {
    const state = await exchange();
    noteContact(snapshot.location, { syncedAt: new Date().toISOString(), failure: null });
    return state;
  } catch (error) {
    throw isRemoteFailure(error) ? noteFailure(snapshot, error) : error;
  }
}

function noteFailure({ location }: Snapshot, error: RemitError): RemitError {
  noteContact(location, { failure: { at: new Date().toISOString(), code: error.code, message: error.message } });
  return error;
}
