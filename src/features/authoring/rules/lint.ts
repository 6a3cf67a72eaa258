import { describeClash, describeUnknownCheck } from '../../../core/contracts/rules/combine';
import { addItems } from '../../../core/contracts/rules/fieldEdits';
import { LIMITS } from '../../../core/contracts/rules/limits';
import { type PlacedContract, readContracts } from '../../../core/contracts/rules/readContracts';
import { findEntry, type PlacedValue } from '../../../core/contracts/rules/reader';
import { readIntegration } from '../../../core/contracts/rules/readIntegration';
import { closest, quoted } from '../../../core/contracts/rules/suggest';
import { readSource, type Source } from '../../../core/contracts/rules/syntax/source';
import { inline } from '../../../core/contracts/rules/syntax/splice';
import type { PlacedProblem, Span } from '../../../core/contracts/rules/syntax/tree';
import { DEFAULT_STOP_CONDITIONS, INTEGRATION_FILE } from '../../../core/contracts/rules/types';
import { preflight, type Reason } from '../../../core/ownership/rules/preflight';
import type { AuthoringContext } from './context';
import { lintMatches, lintOverlaps, lintShared } from './lintPaths';
import { Neighbours } from './neighbours';
import { type QuickFix, type Remark, remark, replaceWith } from './remark';

/** Everything to say about the text of a contract file or of integration.yaml, saved or not, in the file's order. */
export async function lintFile(file: string, text: string, context: AuthoringContext): Promise<Remark[]> {
  const source = readSource(file, text);
  await context.pause();
  if (file === INTEGRATION_FILE) {
    const { faults, values } = readIntegration(source, context.root);
    return inOrder([...faults.map(fromFault), ...(await lintMatches(source, values, context))]);
  }
  if (source.plan !== undefined && context.isDone(source.plan)) return [];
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
    findings.push(...lintDependencies(source, draft, neighbours, context));
    // A plan has none of the other fields, makes new files, and shares them with later waves.
    if (source.plan !== undefined) continue;
    findings.push(
      ...lintMissingFields(source, draft, context),
      ...lintChecks(source, draft, context),
      ...(await lintMatches(source, draft.values, context)),
      ...lintShared(source, draft, neighbours),
      ...(await lintOverlaps(source, draft, neighbours, context)),
    );
  }
  return inOrder(findings);
}

function inOrder(findings: Remark[]): Remark[] {
  const distinct = new Map(findings.map((item) => [`${item.start} ${item.message}`, item]));
  return [...distinct.values()].slice(0, LIMITS.problemsPerFile).sort((a, b) => a.start - b.start);
}

function fromFault(fault: PlacedProblem): Remark {
  const { severity, code, message, replacement } = fault;
  const title =
    code === 'tab_indent' ? 'Indent with spaces' : code === 'syntax' ? `Write "${replacement ?? ''}"` : undefined;
  const fixes = replacement === undefined ? [] : [replaceWith(fault, replacement, title)];
  return remark(fault, severity, code, message, { fixes });
}

/** Where to put a remark on the contract as a whole. */
function heading({ node }: PlacedContract): Span {
  return (findEntry(node.entries, 'id') ?? node.entries[0])?.key ?? { start: node.start, end: node.start };
}

function lintId(draft: PlacedContract, neighbours: Neighbours): Remark[] {
  const first = neighbours.named(draft.terms.id);
  if (!first || first === draft) return [];
  const { code, message } = describeClash(draft, first);
  const related = [{ file: first.file, line: first.line, message: 'The other contract' }];
  return [remark(heading(draft), 'error', code, message, { related })];
}

function lintMissingFields(source: Source, draft: PlacedContract, context: AuthoringContext): Remark[] {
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
      ? remark(heading(draft), 'hint', reason, messages[index] ?? '', { fixes: fixes[reason] })
      : [],
  );
}

function lintChecks(source: Source, draft: PlacedContract, { integration: { checks } }: AuthoringContext): Remark[] {
  const list = findEntry(draft.node.entries, 'acceptance')?.value;
  const items = list?.kind === 'list' && !list.alias ? list.items : [];
  const unknown = draft.values.filter(({ role, value }) => role === 'check' && !Object.hasOwn(checks, value));
  return unknown.slice(0, LIMITS.problemsPerFile).map((placed) => {
    const fixes = didYouMean(source, placed, Object.keys(checks));
    const item = items.find(({ kind, start, end }) => kind === 'text' && start === placed.start && end === placed.end);
    const whole = list?.kind === 'text' && list.start === placed.start && list.end === placed.end;
    const titles = { run: 'Run it as a command', review: 'Make it a review' };
    for (const [key, title] of item || whole ? Object.entries(titles) : []) {
      const text = inline(source, { [key]: placed.value });
      fixes.push(replaceWith(placed, list?.kind === 'list' && !list.flow ? text.slice(2, -2) : text, title));
    }
    return remark(placed, 'warning', 'unknown_check', describeUnknownCheck(placed.value), { fixes });
  });
}

function lintDependencies(
  source: Source,
  draft: PlacedContract,
  neighbours: Neighbours,
  context: AuthoringContext,
): Remark[] {
  const values = draft.values.filter(({ role, value }) => role === 'task' && !context.isDone(value));
  return values.slice(0, LIMITS.problemsPerFile).flatMap((placed) => {
    const other = neighbours.named(placed.value);
    if (other?.terms.id !== placed.value) {
      const fixes = didYouMean(
        source,
        placed,
        neighbours.ids.filter((id) => id !== draft.terms.id),
      );
      const message = `No task has the id ${quoted(placed.value)}, so this one can never be claimed. Correct the id, or write that contract.`;
      return remark(placed, 'warning', 'unknown_dependency', message, { fixes });
    }
    const chain = neighbours.chain(other, draft);
    if (!chain) return [];
    const cycle = [draft, ...chain].map(({ terms }) => terms.id).join(' → ');
    const related = chain
      .slice(0, -1)
      .map(({ file, line, terms }) => ({ file, line, message: `${terms.id} is in the cycle` }));
    const message = `These tasks wait for each other, so none can be claimed: ${cycle}. Remove one of the dependencies.`;
    return remark(placed, 'error', 'dependency_cycle', message, { related });
  });
}

function didYouMean(source: Source, placed: PlacedValue, names: string[]): QuickFix[] {
  const meant = closest(placed.value, names);
  return meant === undefined ? [] : [replaceWith(placed, inline(source, meant))];
}
