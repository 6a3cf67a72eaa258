import type { Problem } from '../../core/contracts/rules/types';
import { type ClaimView, claimViewer } from '../../core/ledger/claimView';
import type { Preflight } from '../../core/ownership/rules/preflight';
import type { Snapshot } from '../../core/snapshot';
import { preflightTerms } from '../claims/preflight';

export interface TaskView extends Preflight {
  task: string;
  title: string;
  owner: string;
  file: string;
}

export interface Overview {
  claims: ClaimView[];
  /** Open tasks that nobody has claimed. */
  tasks: TaskView[];
  done: string[];
  sharedArtifacts: string[];
  problems: readonly Problem[];
}

export function statusOf(snapshot: Snapshot): Overview {
  const { claims, planned, rules, ownership } = snapshot;
  const view = claimViewer(snapshot);
  return {
    claims: claims.map((claim) => view(claim)),
    tasks: planned.map(({ terms, file }) => ({
      task: terms.id,
      title: terms.title,
      owner: terms.owner,
      file,
      ...preflightTerms(snapshot, terms),
    })),
    done: rules.contracts.map(({ terms }) => terms.id).filter((task) => snapshot.isDone(task)),
    sharedArtifacts: [...ownership.sharedPatterns],
    problems: rules.problems,
  };
}
