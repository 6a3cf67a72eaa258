import type { Caller } from '../../callers/rules/caller';
import { doneRecordPath } from '../../contracts/rules/done';
import { type Claim, recordsOf } from '../../ledger/rules/claim';
import type { Holder, Ownership } from './ownership';

export const VERDICTS = ['ok', 'suspended', 'shared', 'foreign', 'outside'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** An exclusive action that has closed a tree to other sessions' edits. */
export interface Barrier {
  command: string;
  /** The task of the session that runs it, if it has one. */
  task?: string;
  /** It has not started yet, since it waits for other sessions to come to rest. */
  waiting?: boolean;
}

export interface Judgement {
  path: string;
  verdict: Verdict;
  holder: Holder;
  /** Why the session is suspended. */
  suspension?: { barrier: Barrier } | { supersededBy: Claim } | { resting: Claim };
  /** A person allowed this path for the session's claim. The verdict stands, and shows in the package. */
  allowed?: boolean;
  /** A declared shared write in a task worktree: hooks and CI let it pass, and it becomes a proposal. */
  staysOnBranch?: boolean;
  /** It is not the task's, and passes by the flexible policy. The task's lines in it go into its package. */
  open?: true;
}

export interface VerdictFacts {
  ownership: Ownership;
  /** This worktree's id; none until its first claim. */
  worktree?: string;
  worktreeClaim?: Claim;
  barrier?: Barrier;
  isIgnored(path: string): boolean;
}

/** May this session write this path? Every surface asks here. `path` is from the root of `tree`. */
export function judge(path: string, caller: Caller, tree: VerdictFacts): Judgement {
  const holder = tree.ownership.holderOf(path);
  const suspension = suspensionOf(caller, tree);
  const verdict = suspension ? 'suspended' : verdictOnPath(path, holder, caller, tree);
  const unnamed = holder.kind === 'unowned' || holder.kind === 'codeowners';
  if (verdict === 'ok' || (unnamed && tree.isIgnored(path))) return { path, verdict: 'ok', holder };

  const { claim } = caller;
  if (suspension) return { path, verdict, holder, suspension };
  // An edit outside the claim's worktree would reach no package.
  const mayUseOpenFiles = !claim || (claim.worktree === tree.worktree && !claim.terms.readOnly);
  if (mayUseOpenFiles && tree.ownership.isOpenTo(claim?.task, path, holder))
    return { path, verdict: 'ok', holder, ...(claim && { open: true }) };
  if (!claim) return { path, verdict, holder };
  return {
    path,
    verdict,
    holder,
    allowed: recordsOf(claim, 'allowed').some((record) => record.path === path && record.verdict === verdict),
    staysOnBranch:
      verdict === 'shared' &&
      (recordsOf(claim, 'finished').some(({ applied }) => applied?.includes(path)) ||
        (tree.worktreeClaim?.id === claim.id && tree.ownership.covers(claim.terms.requestedSharedWrites, path))),
  };
}

/** The verdict on what a claim has already written: its state and any barrier do not matter. */
export function judgeWritten(path: string, caller: Caller, tree: Omit<VerdictFacts, 'isIgnored'>): Judgement {
  const claim = caller.claim && { ...caller.claim, state: 'active' as const };
  const { ownership, worktree, worktreeClaim } = tree;
  return judge(path, { ...caller, claim }, { ownership, worktree, worktreeClaim, isIgnored: () => false });
}

/** Whether a hook or CI lets the write through. */
export const passes = ({ verdict, staysOnBranch }: Judgement): boolean => verdict === 'ok' || staysOnBranch === true;

function suspensionOf({ claim, supersededBy, task }: Caller, { barrier }: VerdictFacts): Judgement['suspension'] {
  if (barrier && (task === undefined || barrier.task !== task)) return { barrier };
  if (supersededBy) return { supersededBy };
  return claim && claim.state !== 'active' ? { resting: claim } : undefined;
}

function verdictOnPath(path: string, holder: Holder, { claim, integrator }: Caller, tree: VerdictFacts): Verdict {
  // An integrator's task has its lines in an open file like any other task.
  if (holder.kind === 'shared')
    return integrator && !(claim && tree.ownership.isOpenTo(claim.task, path, holder)) ? 'ok' : 'shared';
  if (holder.kind === 'claimed')
    return holder.claim.id === claim?.id && claim.worktree === tree.worktree ? 'ok' : 'foreign';
  if (!claim || tree.ownership.isContractFile(path) || path === doneRecordPath(claim.task)) return 'ok';
  return holder.kind === 'planned' ? 'foreign' : 'outside';
}
