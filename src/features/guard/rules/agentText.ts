// What a hook says to a model. Agents distrust text that gives orders, so it states facts and names commands.
import { bounded, oneLine, option, some } from '../../../base/text/text';
import type { Caller } from '../../../core/callers/rules/caller';
import type { Acceptance, Contract } from '../../../core/contracts/rules/types';
import { type Claim, successionText } from '../../../core/ledger/rules/claim';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { describeJudgement, nextStep } from '../../../core/ownership/rules/verdictText';

const MOST_LISTED = 8;
const LONGEST_LINE = 800;

export interface BriefingFacts {
  claims: readonly Claim[];
  planned: readonly Contract[];
  worktree?: string;
  sharedArtifacts: readonly { path: string }[];
  ownership: { flexible: boolean };
  isDone(task: string): boolean;
}

/** A session's contract, or else the open tasks, in a few lines. */
export function briefing(caller: Caller, tree: BriefingFacts): string {
  const { claim, supersededBy } = caller;
  const { flexible } = tree.ownership;
  const shared =
    !flexible &&
    `Shared artifacts, changed only through "remit propose PATH": ${list(tree.sharedArtifacts.map(({ path }) => path))}.`;
  if (supersededBy) {
    return lines([`Remit: ${successionText(supersededBy)}, so this session's edits are refused.`]);
  }
  if (claim) return lines([...contractLines(claim, flexible), shared]);

  const open = tree.planned
    .map(({ terms }) => terms)
    .filter(({ dependsOn }) => dependsOn.every((task) => tree.isDone(task)));
  const here = tree.claims.filter(({ worktree }) => worktree === tree.worktree);
  return lines([
    `Remit tracks who owns which files here. This session holds no claim, so its edits to claimed ${flexible ? '' : 'and shared '}files are refused.`,
    open.length > 0 &&
      `Open tasks: ${list(open.map(({ id, title }) => (title && title !== id ? `${id} (${title})` : id)))}.`,
    here.length > 0 && `Claimed in this worktree: ${list(here.map(({ task, owner }) => `${task} (${owner})`))}.`,
    '"remit claim TASK" starts a task, and "remit resume --task TASK" goes on with one of your own from an earlier conversation. The remit MCP tools do the same.',
    shared,
  ]);
}

function contractLines({ task, owner, state, terms, contractFile }: Claim, flexible: boolean): (string | false)[] {
  const named = option('--task', task);
  return [
    `Remit: this session works on ${task}${terms.title ? ` (${terms.title})` : ''} for ${owner}. Its contract is ${contractFile}.`,
    state !== 'active' && `The claim is ${state}; "remit resume ${named}" makes it active again.`,
    flexible && !terms.readOnly
      ? `It alone writes: ${list(terms.exclusivePaths) || 'no paths'}. It may edit any other file that no task holds, and its lines there go into its package.`
      : `It may write: ${list(terms.exclusivePaths) || 'nothing'}. Other edits are refused.`,
    terms.inputs.length > 0 && `Inputs: ${list(terms.inputs.map(({ path }) => path))}.`,
    `Acceptance: ${list(terms.acceptance.map(acceptanceText)) || 'none'}. "remit deliver ${named}" runs the checks and hands the work in.`,
    `Stop conditions, for "remit stop ${named} --reason R": ${list(terms.stopConditions)}.`,
  ];
}

function acceptanceText(item: Acceptance): string {
  if (item.kind === 'review') return `a review (${item.text})`;
  return item.kind === 'run' ? item.command : (item.command ?? item.name);
}

export interface Offence {
  judgement: Judgement;
  caller: Caller;
  /** The sessions that work under the claim that holds the file. */
  sessions?: readonly string[];
}

export function editRefusal(offences: readonly Offence[]): string {
  const reasons = offences.map(({ judgement, caller, sessions = [] }) => {
    const working = judgement.verdict === 'foreign' && sessions.length > 0 ? ` ${some(sessions)} works on it.` : '';
    return `${describeJudgement(judgement, caller)}${working} ${nextStep(judgement, caller)}`;
  });
  return lines(['Remit refused this edit, and nothing was written.', ...capped(reasons)]);
}

export function shellWritesText(offences: readonly Offence[], uncertain: boolean): string {
  return lines([
    uncertain
      ? 'Remit: these files changed while that command ran. It is uncertain who changed them.'
      : 'Remit: That command changed files that this session may not write.',
    ...capped(offences.map(({ judgement, caller }) => describeJudgement(judgement, caller))),
    uncertain
      ? 'They stay out of its delivery, unless "remit assign PATH" says that the change is this session\'s.'
      : 'Such a change counts against its delivery. "remit undo PATH" takes out this session\'s lines alone.',
  ]);
}

const list = (items: readonly string[]) => some(items, MOST_LISTED);

const capped = (items: readonly string[]) => bounded(items, '"remit check PATH…" tells of any file.', MOST_LISTED);

/** Agents drop or cut an answer of more than some 10,000 characters. */
function lines(parts: readonly (string | false)[]): string {
  return parts
    .filter((part) => part !== false)
    .map((part) => oneLine(part.length > LONGEST_LINE ? `${part.slice(0, LONGEST_LINE)}…` : part))
    .join('\n');
}
