// What the guard says against a call: whose work, which files, and a way out, in at most four lines.
import { duration, oneLine, option, shellWord, some } from '../../../base/text/text';
import type { Caller } from '../../../core/callers/rules/caller';
import type { Claim } from '../../../core/ledger/rules/claim';
import { PERSON, type Session } from '../../../core/sessions/rules/session';
import type { Threat } from './threat';

export interface Objection {
  threat: Threat;
  /** The live sessions that would lose work, or else the claims. */
  holders: readonly Session[];
  claims: readonly Claim[];
  /** Files, commits or stash entries. */
  taken: readonly string[];
  /** The agent's own commits among those that would go, or the numbers of its own stash entries. */
  own?: string[];
}

const HARMS: Record<Threat['effect'], string> = {
  stash: 'take away uncommitted work of',
  discard: 'discard uncommitted work of',
  overwrite: 'overwrite uncommitted work of',
  switch: 'change the branch under',
  stage: 'stage work of',
  unstage: 'unstage work of',
  commit: 'commit work of',
  rewind: 'take away a commit of',
  unstash: 'take a stash entry of',
  overrule: 'decide on the work of',
};

/** The person may allow what costs only them, and what is theirs to decide. */
export const isForPerson = ({ threat, holders, claims }: Objection): boolean =>
  claims.length === 0 && (threat.effect === 'overrule' || holders.every(({ id }) => id === PERSON));

/** The lowest is told. A way out of a stash or a discard would mislead where the line also leaves the branch or its commits. */
export const rankOf = (objection: Objection): number =>
  (objection.claims.length > 0 ? 0 : isForPerson(objection) ? 4 : 2) +
  (/^(switch|rewind)$/.test(objection.threat.effect) ? 0 : 1);

export function harmText({ threat, holders, claims, taken }: Objection): string {
  const names = [
    ...claims.map(({ task, owner }) => `${owner} (${task})`),
    ...holders.map(({ name, title }) => (title ? `${name} (${title})` : name)),
  ];
  // A claim is guarded by its paths, whether or not they have changed.
  const isByPaths = claims.length > 0 && taken.length === 0 && threat.effect !== 'switch';
  const [harm, where] = isByPaths
    ? ['reach files that are claimed by', claims.flatMap(({ terms }) => terms.exclusivePaths)]
    : [HARMS[threat.effect], taken];
  return oneLine(`${threat.name} would ${harm} ${some(names)}${where.length > 0 ? `: ${some(where)}` : ''}.`);
}

const IDLE_AFTER_MS = 10 * 60_000;

/** `caller` is the agent that is refused. */
export function refusalText(objection: Objection, way: string, caller: Caller, now: number): string[] {
  const idle = objection.holders.find(
    ({ lastActivity, ended }) => ended === undefined && now - lastActivity > IDLE_AFTER_MS,
  );
  const [claim] = caller.claim ? [] : objection.claims;
  return [
    `Remit refused this call, and none of it ran: ${harmText(objection)}`,

    ...(idle
      ? [
          `${idle.name} has been idle for ${duration(now - idle.lastActivity)}. The person can end it with "remit end ${shellWord(idle.name)}".`,
        ]
      : []),
    ...(claim
      ? [`If ${claim.task} is your task, "remit resume ${option('--task', claim.task)}" goes on with it.`]
      : []),
    way,
  ].map(oneLine);
}
