import type { AgentId } from '../../../agents/agentEvents';
import { type Integration, isFlexible } from '../../contracts/rules/types';
import type { Claim } from '../../ledger/rules/claim';

/** What a writer knows about itself, strongest first. */
export interface CallerHints {
  /** `--task`, or a tool's argument. */
  task?: string;
  /** The id of the claim that this window or agent made or resumed. */
  binding?: string;
  /** `REMIT_TASK`. */
  envTask?: string;
  integrator?: boolean;
  /** The kind of agent, such as `claude`. A person has none. */
  agent?: string;
  /** Each conversation of that agent which this may be. */
  conversations?: readonly AgentId[];
}

export interface Caller {
  /** The task that it names, claimed or not. */
  task?: string;
  /** The live claim of that task, which may be held from another worktree. */
  claim?: Claim;
  /** The claim that replaced the one this session is bound to, unless the session names another task. */
  supersededBy?: Claim;
  integrator: boolean;
  agent?: string;
  conversations?: readonly AgentId[];
}

interface KnownClaims {
  claims: readonly Claim[];
  /** The one claim of this worktree, if it is a task worktree. */
  worktreeClaim?: Claim;
  integration: Pick<Integration, 'owner' | 'policy'>;
}

/** A binding to a claim that has ended counts for nothing: that session is an outsider again. */
export function resolveCaller(hints: CallerHints, { claims, worktreeClaim, integration }: KnownClaims): Caller {
  const { binding, agent, conversations } = hints;
  const successor = binding === undefined ? undefined : claims.find(({ supersedes }) => supersedes.includes(binding));
  const bound = successor ?? claims.find(({ id }) => id === binding);
  const task = hints.task ?? bound?.task ?? hints.envTask ?? worktreeClaim?.task;
  const claim = claims.find((candidate) => candidate.task === task);
  const supersededBy = claim === successor ? successor : undefined;
  // Under the flexible policy one person is both the integrator and the owner of their agents' tasks.
  const hasName = claim?.owner === integration.owner && !(agent !== undefined && isFlexible(integration));
  const integrator = hints.integrator === true || (hasName && !supersededBy);
  return { task, claim, supersededBy, integrator, agent, ...(conversations && { conversations }) };
}

/** The claim under which a session writes in this worktree. */
export function workingClaim({ claim, supersededBy }: Caller, { worktree }: { worktree?: string }): Claim | undefined {
  return !supersededBy && claim?.worktree === worktree ? claim : undefined;
}

export function hintsFromEnvironment(env: Record<string, string | undefined>): CallerHints {
  const given = (name: string) => (env[name] === '' ? undefined : env[name]);
  return { envTask: given('REMIT_TASK'), binding: given('REMIT_CLAIM'), integrator: env.REMIT_INTEGRATOR === '1' };
}

/** What a window has chosen to be in a repository. It outlives a reload. */
export type WindowChoice = Pick<CallerHints, 'binding' | 'integrator'>;

/** A window's choices by root, as JSON. The editor's git inherits it, and so do the agents that other extensions start. */
export const WINDOW_VARIABLE = 'REMIT_WINDOW';

/** Only a commit from the editor's own Source Control counts as the window's. */
export function windowHints(env: Record<string, string | undefined>, root: string): WindowChoice {
  const choices = env.VSCODE_GIT_COMMAND === undefined ? undefined : env[WINDOW_VARIABLE];
  return (choices && (JSON.parse(choices) as Record<string, WindowChoice | undefined>)[root]) || {};
}
