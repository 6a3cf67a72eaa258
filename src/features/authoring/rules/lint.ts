import { describeClash, describeUnknownCheck } from '../../../core/contracts/rules/combine';
import { addItems } from '../../../core/contracts/rules/fieldEdits';
import { LIMITS } from '../../../core/contracts/rules/limits';
import { type Draft, readContracts } from '../../../core/contracts/rules/readContracts';
import { findEntry, type Mark } from '../../../core/contracts/rules/reader';
import { readIntegration } from '../../../core/contracts/rules/readIntegration';
import { closest, quoted } from '../../../core/contracts/rules/suggest';
import { readSource, type Source } from '../../../core/contracts/rules/syntax/source';
import { inline } from '../../../core/contracts/rules/syntax/splice';
import type { Fault, Span } from '../../../core/contracts/rules/syntax/tree';
import { DEFAULT_STOP_CONDITIONS, INTEGRATION_FILE } from '../../../core/contracts/rules/types';
import { preflight, type Reason } from '../../../core/ownership/rules/preflight';
import type { AuthoringContext } from './context';
import { type Finding, finding, type QuickFix, replaceWith } from './finding';
import { lintMatches, lintOverlaps, lintShared } from './lintPaths';
import { Neighbours } from './neighbours';

/** Everything to say about the text of a contract file or of integration.yaml, saved or not, in the file's order. */
export async function lintFile(file: string, text: string, context: AuthoringContext): Promise<Finding[]> {
  const source = readSource(file, text);
  await context.pause();
  if (file === INTEGRATION_FILE) {
    const { faults, marks } = readIntegration(source, context.root);
    return inOrder([...faults.map(fromFault), ...(await lintMatches(source, marks, context))]);
  }
  const { drafts, faults } = readContracts(source, context.root);
  await context.pause();
  const all = [...context.contracts.filter((contract) => contract.file !== file), ...drafts];
  const neighbours = await Neighbours.of(all, context);
  const findings = faults.map(fromFault);
  for (const draft of drafts) {
    if (findings.length >= LIMITS.problemsPerFile) break;
    await context.pause();
    findings.push(...lintId(draft, neighbours));
    // What is left of a broken contract would give false alarms, and a done task owns nothing.
    if (!draft.sound || context.isDone(draft.terms.id)) continue;
    findings.push(
      ...lintMissingFields(source, draft, context),
      ...lintChecks(source, draft, context),
      ...lintDependencies(source, draft, neighbours, context),
      ...(await lintMatches(source, draft.marks, context)),
      ...lintShared(source, draft, neighbours),
      ...(await lintOverlaps(source, draft, neighbours, context)),
    );
  }
  return inOrder(findings);
}

function inOrder(findings: Finding[]): Finding[] {
  const distinct = new Map(findings.map((item) => [`${item.start} ${item.message}`, item]));
  return [...distinct.values()].slice(0, LIMITS.problemsPerFile).sort((a, b) => a.start - b.start);
}

function fromFault(fault: Fault): Finding {
  const { severity, code, message, replacement } = fault;
  const title =
    code === 'tab_indent' ? 'Indent with spaces' : code === 'syntax' ? `Write "${replacement ?? ''}"` : undefined;
  const fixes = replacement === undefined ? [] : [replaceWith(fault, replacement, title)];
  return finding(fault, severity, code, message, { fixes });
}

/** Where to put a remark on the contract as a whole. */
function heading({ node }: Draft): Span {
  return (findEntry(node.entries, 'id') ?? node.entries[0])?.key ?? { start: node.start, end: node.start };
}

function lintId(draft: Draft, neighbours: Neighbours): Finding[] {
  const first = neighbours.named(draft.terms.id);
  if (!first || first === draft) return [];
  const { code, message } = describeClash(draft, first);
  const related = [{ file: first.file, line: first.line, message: 'The other contract' }];
  return [finding(heading(draft), 'error', code, message, { related })];
}

function lintMissingFields(source: Source, draft: Draft, context: AuthoringContext): Finding[] {
  const { integration } = context;
  const fixes: Partial<Record<Reason, QuickFix[]>> = {
    acceptance_contract_missing: Object.keys(integration.checks)
      .slice(0, 5)
      .map((name) => ({
        title: `Accept by the check ${quoted(name)}`,
        edits: addItems(source, draft, 'acceptance', [name]),
      })),
    stop_condition_missing: [
      {
        title: 'Add the usual stop conditions',
        edits: addItems(source, draft, 'stopConditions', DEFAULT_STOP_CONDITIONS),
      },
    ],
  };
  const facts = {
    ...context,
    disk: new Map(),
    claims: [],
    sharedPatterns: [],
    integrationOwner: integration.owner,
    driftedPins: [],
  };
  const { reasons, messages } = preflight(draft.terms, facts);
  return reasons.flatMap((reason, index) =>
    reason.endsWith('_missing')
      ? finding(heading(draft), 'hint', reason, messages[index] ?? '', { fixes: fixes[reason] })
      : [],
  );
}

function lintChecks(source: Source, draft: Draft, { integration: { checks } }: AuthoringContext): Finding[] {
  const list = findEntry(draft.node.entries, 'acceptance')?.value;
  const items = list?.kind === 'list' && !list.alias ? list.items : [];
  const unknown = draft.marks.filter(({ role, value }) => role === 'check' && !Object.hasOwn(checks, value));
  return unknown.slice(0, LIMITS.problemsPerFile).map((mark) => {
    const fixes = didYouMean(source, mark, Object.keys(checks));
    const item = items.find(({ kind, start, end }) => kind === 'text' && start === mark.start && end === mark.end);
    const whole = list?.kind === 'text' && list.start === mark.start && list.end === mark.end;
    const titles = { run: 'Run it as a command', review: 'Make it a review' };
    for (const [key, title] of item || whole ? Object.entries(titles) : []) {
      const text = inline(source, { [key]: mark.value });
      fixes.push(replaceWith(mark, list?.kind === 'list' && !list.flow ? text.slice(2, -2) : text, title));
    }
    return finding(mark, 'warning', 'unknown_check', describeUnknownCheck(mark.value), { fixes });
  });
}

function lintDependencies(source: Source, draft: Draft, neighbours: Neighbours, context: AuthoringContext): Finding[] {
  const marks = draft.marks.filter(({ role, value }) => role === 'task' && !context.isDone(value));
  return marks.slice(0, LIMITS.problemsPerFile).flatMap((mark) => {
    const other = neighbours.named(mark.value);
    if (other?.terms.id !== mark.value) {
      const fixes = didYouMean(
        source,
        mark,
        neighbours.ids.filter((id) => id !== draft.terms.id),
      );
      const message = `No task has the id ${quoted(mark.value)}, so this one can never be claimed. Correct the id, or write that contract.`;
      return finding(mark, 'warning', 'unknown_dependency', message, { fixes });
    }
    const chain = neighbours.chain(other, draft);
    if (!chain) return [];
    const cycle = [draft, ...chain].map(({ terms }) => terms.id).join(' → ');
    const related = chain
      .slice(0, -1)
      .map(({ file, line, terms }) => ({ file, line, message: `${terms.id} is in the cycle` }));
    const message = `These tasks wait for each other, so none can be claimed: ${cycle}. Remove one of the dependencies.`;
    return finding(mark, 'error', 'dependency_cycle', message, { related });
  });
}

function didYouMean(source: Source, mark: Mark, names: string[]): QuickFix[] {
  const meant = closest(mark.value, names);
  return meant === undefined ? [] : [replaceWith(mark, inline(source, meant))];
}
