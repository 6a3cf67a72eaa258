// Weighs a call's threats in one worktree, in the order in which they would run.
import { nearestRoot } from '../../base/git/location';
import { operationIn } from '../../base/git/operations';
import { readTurns } from '../../core/callers/store/turns';
import { isFolder } from '../../core/paths';
import { isAgent } from '../../core/sessions/rules/session';
import type { Journal } from '../../core/sessions/store/journal';
import { readSession } from '../../core/sessions/store/sessions';
import { hasLog } from '../journal/store/logs';
import { claimsInReach, goesByPaths, neighbours } from './claims';
import { historyAtStake } from './history';
import type { HookCall } from './hookCall';
import { writersAtStake } from './lines';
import { boundsIn, filesInReach, runsIn } from './reach';
import type { Objection } from './rules/objection';
import { isSweep, type Overrule, type Rewind, type Sweep, type Threat, type Unstash } from './rules/threat';

/** One for each threat that would cost somebody else their work. A lone agent's call starts no process here. */
export async function objectionsTo(agent: HookCall, threats: readonly Threat[]): Promise<Objection[]> {
  const { location } = agent;
  const objections: Objection[] = [];
  const earlier: Sweep[] = [];
  for (const threat of location.kind === 'plain' ? [] : threats.filter((each) => runsIn(location, each))) {
    const found = await weigh(agent, threat, earlier);
    if (found && found.holders.length + found.claims.length > 0) objections.push({ ...found, threat });
    if (isSweep(threat)) earlier.push(threat);
  }
  return objections;
}

type Found = Omit<Objection, 'threat'> | undefined;

async function weigh(agent: HookCall, threat: Threat, earlier: readonly Sweep[]): Promise<Found> {
  if (threat.effect === 'unstage') return undefined;
  if (threat.effect === 'overrule') return weighOverrule(agent, threat);
  const claims = isSweep(threat) ? claimsInReach(await agent.context(), threat) : [];
  if (claims.length > 0) return { claims, holders: [], taken: [] };
  // Git in a submodule reaches no file and no commit that the journal knows.
  if (threat.folder !== undefined && nearestRoot(threat.folder) !== agent.location.root) return undefined;
  return isSweep(threat) ? weighSweep(agent, threat, earlier) : weighHistory(agent, threat, earlier);
}

async function weighSweep(agent: HookCall, sweep: Sweep, earlier: readonly Sweep[]): Promise<Found> {
  const { location } = agent;
  const crowd = await agent.crowd();
  const isHalfway = sweep.folder !== undefined && (await operationIn(location)) !== undefined;
  if (!crowd || (sweep.aborts && !isHalfway)) return undefined;
  const { journal, sessions, standingOf, own } = crowd;
  const costsPerson = ['discard', 'overwrite', 'stash'].includes(sweep.effect);
  const isHolder = (id: string | null) => standingOf(id) === 'guarded' || (costsPerson && standingOf(id) === 'person');
  // An edit has had its verdict already, and what a merge has staged in a claim's files is not that claim's work.
  const context = await agent.context();
  const beside = neighbours(context);
  const claims = goesByPaths(sweep) || agent.paths.length > 0 || isHalfway ? [] : beside;
  const claimOn = (file: string) => claims.find(({ task }) => task === context.snapshot.ownership.holderOf(file).task);
  // A task's lines in open files wait for the gate, also after their session has ended.
  const waiting = new Map(
    (context.snapshot.ownership.flexible ? beside : []).flatMap((claim) =>
      sessions.flatMap(({ id, claim: under }) =>
        under === claim.id && isAgent(id) && standingOf(id) === 'free' ? [[id, claim] as const] : [],
      ),
    ),
  );
  if (claims.length + waiting.size === 0 && !sessions.some(({ id }) => isHolder(id))) return undefined;
  const mayHold = (file: string) => isFolder(location, file) || hasLog(journal, file) || claimOn(file) !== undefined;
  if (sweep.folder === undefined && !boundsIn(location, sweep).some(mayHold)) return undefined;

  const status = await agent.status();
  const unstaging = sweep.takes === 'staged' ? earlier.filter(({ effect }) => effect === 'unstage') : [];
  const spared = new Set(unstaging.flatMap((other) => filesInReach(location, other, status)));
  const paths = filesInReach(location, sweep, status).filter((file) => !spared.has(file));
  const isWanted = (id: string | null, file: string) =>
    isHolder(id) || waiting.has(id ?? '') || (standingOf(id) !== 'own' && claimOn(file) !== undefined);
  const stakes = await writersAtStake(journal, sweep, paths, status, { session: own, isWanted });
  const taken = paths.filter((file) => stakes.get(file)?.length).sort();
  const losers = new Set([...[...stakes.values()].flat(), ...(sweep.effect === 'switch' ? inMidTurn(journal) : [])]);
  const ofFiles = taken.flatMap((file) => claimOn(file) ?? []);
  const ofLines = [...losers].flatMap((id) => waiting.get(id ?? '') ?? []);
  return {
    taken,
    claims: [...new Set([...ofFiles, ...ofLines])],
    holders: sessions.filter(({ id }) => isHolder(id) && losers.has(id)),
  };
}

/** The sessions that have edited in their present turn. They may have committed, and still have more to do on this branch. */
const inMidTurn = (journal: Journal) =>
  readTurns(journal.location).flatMap(({ kind, id }) => (kind === 'busy' ? (readSession(journal, id)?.id ?? []) : []));

async function weighHistory(agent: HookCall, threat: Rewind | Unstash, earlier: readonly Sweep[]): Promise<Found> {
  const stake = await historyAtStake(agent, threat);
  if (!stake) return undefined;
  // A stash earlier in the line puts an entry of its own on top, unless it finds nothing to take.
  for (const sweep of threat.effect === 'unstash' && threat.entry === 0 ? earlier : [])
    if (sweep.name === 'git stash' && filesInReach(agent.location, sweep, await agent.status()).length > 0)
      return undefined;
  return { ...stake, claims: [] };
}

async function weighOverrule(agent: HookCall, { sessions: named }: Overrule): Promise<Found> {
  const crowd = await agent.crowd();
  const holders = crowd?.sessions.filter(
    ({ id, name, conversations }) =>
      /^(guarded|person)$/.test(crowd.standingOf(id)) &&
      [id, name, ...conversations].some((word) => named.includes(word)),
  );
  return holders && { holders, claims: [], taken: [] };
}
