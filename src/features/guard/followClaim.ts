// Whether a call is made away from its session's claim. This much runs in every hook, and reads nothing more.
import path from 'node:path';
import { locate } from '../../base/git/location';
import { createdAt } from '../../base/git/worktrees';
import { isRead } from '../../base/text/shell/command';
import { oneLine } from '../../base/text/text';
import { whereToGoOn } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { locationOf } from '../../core/snapshot';
import { commandEffect } from '../journal/rules/commandEffect';
import { HookCall } from './hookCall';
import { folderOf, targetFolders } from './places';

/** With these a session starts something else, and its claim is not meant. */
const STARTS = ['claim', 'new', 'run', 'accept'];

/** Lets the session's claim follow it before a call. Gives what the agent must know of where the claim is. */
export async function followClaim(calls: readonly HookCall[]): Promise<string | undefined> {
  const away: { agent: HookCall; claim: Claim }[] = [];
  for (const agent of calls.filter(({ hints }) => hints.binding !== undefined)) {
    const { snapshot, caller } = await agent.context();
    const claim = snapshot.claims.find(({ id }) => id === agent.hints.binding);
    if (claim && claim === caller.claim && claim.worktree !== snapshot.worktree) away.push({ agent, claim });
  }
  const [first] = away;
  if (!first) return undefined;

  const { event } = first.agent;
  const commands = event.call.shell?.commands ?? [];
  const remit = commands.filter(({ program, args }) => [program, ...args].includes('remit'));
  const words = remit.flatMap(({ args }) => args.flatMap((arg) => arg.split('=')));
  const namesOther = words.some((word, index) => words[index - 1] === '--task' && word !== first.claim.task);
  if (namesOther || words.some((word) => STARTS.includes(word))) return undefined;

  const roots = commands
    .filter((command) => remit.includes(command) || commandEffect([command]).writes)
    .flatMap((command) => {
      const targets = targetFolders([command]);
      return targets.length > 0 ? targets : folderOf(command);
    })
    .filter((folder) => isRead(folder) && path.isAbsolute(folder))
    .map((folder) => locate(folder).root);
  const works = (agent: HookCall) => agent.paths.length > 0 || roots.includes(agent.location.root);
  const place = away.find(({ agent }) => works(agent));
  if (!place) return undefined;

  const { agent, claim } = place;
  const context = await agent.context();
  const { snapshot } = context;
  const { location } = snapshot;
  const held = locationOf(snapshot, claim)?.root;
  const isHome = claim.home !== undefined && claim.home === snapshot.worktree;
  const isFree = location.kind === 'linked' && !snapshot.claims.some(({ worktree }) => worktree === snapshot.worktree);
  const isNewer = isFree && createdAt(location) > Date.parse(claim.since);
  const mayFollow =
    (isHome || isNewer || (isFree && locate(event.cwd).root === location.root)) &&
    (claim.state === 'active' || words.includes('resume')) &&
    !calls.some((other) => other.location.root === held && works(other));
  const moved = mayFollow
    ? await (await import('../start/follow')).followSession(context, event.id, isNewer)
    : undefined;
  if (moved) for (const call of calls) call.forget();
  return moved ?? (agent.paths.length > 0 ? oneLine(whereToGoOn(snapshot, claim)) : undefined);
}
