// Weighs a call's threats in one worktree, in the order in which they would run.
import { operationIn } from '../../base/git/operations';
import { exists, isFolder } from '../../core/paths';
import { hasLog } from '../journal/store/logs';
import { claimsInReach, goesByPaths, neighbours } from './claims';
import { historyAtStake } from './history';
import type { HookCall } from './hookCall';
import { writersAtStake } from './lines';
import { boundsIn, filesInReach, runsIn } from './reach';
import type { Objection } from './rules/objection';
import { isSweep, type Overrule, type Rewind, type Sweep, type Threat, type Unstash } from './rules/threat';

/** One for each threat that would cost somebody else their work. A lone agent's call starts no process. */
export async function objectionsTo(agent: HookCall, threats: readonly Threat[]): Promise<Objection[]> {
  const { location } = agent;
  const objections: Objection[] = [];
  const earlier: Sweep[] = [];
  for (const threat of location.kind === 'plain' ? [] : threats.filter((each) => runsIn(location, each))) {
    const found = await (isSweep(threat)
      ? weighSweep(agent, threat, earlier)
      : threat.effect === 'overrule'
        ? weighOverrule(agent, threat)
        : weighHistory(agent, threat, earlier));
    if (found && found.holders.length + found.claims.length > 0) objections.push({ ...found, threat });
    if (isSweep(threat)) earlier.push(threat);
  }
  return objections;
}

type Found = Omit<Objection, 'threat'> | undefined;

async function weighSweep(agent: HookCall, sweep: Sweep, earlier: readonly Sweep[]): Promise<Found> {
  const { location } = agent;
  if (sweep.effect === 'unstage') return undefined;
  const context = await agent.context();
  const claims = claimsInReach(context, sweep);
  if (claims.length > 0) return { claims, holders: [], taken: [] };

  const crowd = await agent.crowd();
  if (!crowd) return undefined;
  const { journal, sessions, standingOf, own } = crowd;
  const losesPerson = ['discard', 'overwrite', 'stash'].includes(sweep.effect);
  const isHolder = (id: string | null) => standingOf(id) === 'guarded' || (losesPerson && standingOf(id) === 'person');
  // What a merge has staged in a claim's files is not that claim's work.
  const claimed =
    goesByPaths(sweep) || agent.paths.length > 0 || (sweep.folder !== undefined && (await operationIn(location)))
      ? []
      : neighbours(context);
  const isWorthLook = (file: string) =>
    sweep.folder !== undefined ||
    isFolder(location, file) ||
    (exists(location, file) && (claimed.length > 0 || hasLog(journal, file)));
  if (
    (claimed.length === 0 && !sessions.some(({ id }) => isHolder(id))) ||
    !boundsIn(location, sweep).some(isWorthLook)
  )
    return undefined;

  const status = await agent.status();
  const unstaged = new Set(
    sweep.takes === 'staged'
      ? earlier.flatMap((other) => (other.effect === 'unstage' ? filesInReach(location, other, status) : []))
      : [],
  );
  const paths = filesInReach(location, sweep, status).filter((file) => !unstaged.has(file));
  const claimOn = (file: string) => claimed.find(({ task }) => task === context.snapshot.ownership.holderOf(file).task);
  const isWanted = (id: string | null, file: string) =>
    isHolder(id) || (standingOf(id) !== 'own' && claimOn(file) !== undefined);
  const stakes = [...(await writersAtStake(journal, sweep, paths, status, { session: own, isWanted }))].filter(
    ([, ids]) => ids.length > 0,
  );
  const taken = stakes.map(([file]) => file).sort();
  const held = [...new Set(taken.flatMap((file) => claimOn(file) ?? []))];
  return {
    taken,
    claims: held,
    holders: sessions.filter(({ id }) => isHolder(id) && stakes.some(([, ids]) => ids.includes(id))),
  };
}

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
