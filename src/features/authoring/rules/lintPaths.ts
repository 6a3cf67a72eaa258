import { findOverlap, liesWithin } from '../../../base/paths/overlap';
import { addItems } from '../../../core/contracts/rules/fieldEdits';
import { LIMITS } from '../../../core/contracts/rules/limits';
import type { Draft } from '../../../core/contracts/rules/readContracts';
import { findEntry, type Mark } from '../../../core/contracts/rules/reader';
import { quoted } from '../../../core/contracts/rules/suggest';
import type { Source } from '../../../core/contracts/rules/syntax/source';
import { inline, removeItem } from '../../../core/contracts/rules/syntax/splice';
import type { AuthoringContext } from './context';
import { type Finding, finding, type QuickFix, replaceWith } from './finding';
import type { Neighbours } from './neighbours';

/** More than this on one contract says nothing new, and each costs a search. */
const MAX_OVERLAPS = 10;

/** A task often makes the files that it owns, so no match is only a hint, unless it is an input or looks like a slip. */
export async function lintMatches(
  source: Source,
  marks: Mark[],
  { files, pause }: AuthoringContext,
): Promise<Finding[]> {
  const paths = marks.filter(
    ({ role, field }) => (role === 'pattern' || role === 'input') && field !== 'requestedSharedWrites',
  );
  const findings: Finding[] = [];
  for (const mark of paths.slice(0, LIMITS.problemsPerFile)) {
    const pattern = mark.value.replace(/^!/, '');
    if (await files.hasMatch(pattern, pause)) continue;
    const deep = `**/${pattern}`;
    const matchesDeeper = /^\*\.[^/]+$/.test(pattern) && (await files.hasMatch(deep, pause));
    findings.push(describeNoMatch(source, mark, matchesDeeper ? deep : await files.respell(pattern, pause)));
  }
  return findings;
}

function describeNoMatch(source: Source, mark: Mark, meant: string | undefined): Finding {
  const sign = mark.value.startsWith('!') ? '!' : '';
  const message = `${quoted(mark.value.slice(sign.length))} matches no file.`;
  if (meant !== undefined) {
    const fixes = [replaceWith(mark, inline(source, sign + meant))];
    return finding(mark, 'warning', 'matches_nothing', `${message} Did you mean ${quoted(meant)}?`, { fixes });
  }
  return mark.field === 'inputSnapshot'
    ? finding(mark, 'warning', 'matches_nothing', `${message} Correct the path, or write "note:" before prose.`)
    : finding(mark, 'hint', 'matches_nothing', `${message} That is fine if it is yet to be made.`);
}

export function lintShared(source: Source, draft: Draft, { shared, options }: Neighbours): Finding[] {
  const isShared = ({ value }: Mark) => liesWithin([value], shared, options);
  const exclusive = included(draft, 'exclusivePaths')
    .filter(isShared)
    .map((mark) => {
      const message = `${quoted(mark.value)} is a shared artifact, so it cannot be exclusive. Move it to requestedSharedWrites.`;
      const fixes = move(source, draft, mark, 'requestedSharedWrites');
      return finding(mark, 'error', 'shared_artifact_cannot_be_exclusive', message, { fixes });
    });
  const undeclared = included(draft, 'requestedSharedWrites')
    .filter((mark) => !isShared(mark))
    .map((mark) => {
      const message = `${quoted(mark.value)} is not a shared artifact. Declare it as one, or move it to exclusivePaths.`;
      const declare = {
        title: 'Declare it as a shared artifact',
        edits: addItems(source, draft, 'sharedArtifacts', [mark.value]),
      };
      const fixes = [declare, ...move(source, draft, mark, 'exclusivePaths')];
      return finding(mark, 'error', 'shared_artifact_not_declared', message, { fixes });
    });
  return [...exclusive, ...undeclared];
}

/** Two tasks of which one waits for the other are never claimed together, so they may share paths. */
export async function lintOverlaps(
  source: Source,
  draft: Draft,
  neighbours: Neighbours,
  context: AuthoringContext,
): Promise<Finding[]> {
  const { id, exclusivePaths } = draft.terms;
  const options = { ...neighbours.options, except: neighbours.shared };
  const exclusions = exclusivePaths.filter((pattern) => pattern.startsWith('!'));
  const findings: Finding[] = [];
  for (const mark of included(draft, 'exclusivePaths')) {
    const mine = [mark.value, ...exclusions];
    for (const other of neighbours.near(mine)) {
      if (findings.length === MAX_OVERLAPS) return findings;
      await context.pause();
      const { terms, file, line } = other;
      const overlap = terms.id === id ? undefined : findOverlap(mine, terms.exclusivePaths, options);
      if (!overlap || neighbours.chain(draft, other) || neighbours.chain(other, draft)) continue;
      const who = terms.owner ? `${terms.id} (${terms.owner})` : terms.id;
      const where = overlap.undecided
        ? `may overlap ${who}: the patterns are too complex to decide`
        : `overlaps ${who} at ${overlap.witness}`;
      const message = `${quoted(mark.value)} ${where}. Only one of the two can be claimed at a time.`;
      const theirs = terms.exclusivePaths.filter(
        (pattern) => !pattern.startsWith('!') && findOverlap(mine, [pattern], options),
      );
      const carved = liesWithin(mine, theirs, neighbours.options) ? [] : theirs.map((pattern) => `!${pattern}`);
      const fixes = [
        { title: `Leave out the paths of ${terms.id}`, edits: addItems(source, draft, 'exclusivePaths', carved) },
        { title: `Wait for ${terms.id}`, edits: addItems(source, draft, 'dependsOn', [terms.id]) },
      ];
      const related = [{ file, line, message: `The contract of ${terms.id}` }];
      findings.push(finding(mark, 'warning', 'overlap', message, { related, fixes }));
    }
  }
  return findings;
}

function included({ marks }: Draft, field: string): Mark[] {
  return marks.filter((mark) => mark.field === field && !mark.value.startsWith('!')).slice(0, LIMITS.problemsPerFile);
}

function move(source: Source, draft: Draft, mark: Mark, to: 'exclusivePaths' | 'requestedSharedWrites'): QuickFix[] {
  const list = findEntry(draft.node.entries, mark.field)?.value;
  const item = list?.kind === 'list' ? list.items.find(({ start }) => start === mark.start) : undefined;
  if (list?.kind !== 'list' || list.alias || !item) return [];
  return [
    {
      title: `Move it to ${to}`,
      edits: [removeItem(source, list, item), ...addItems(source, draft, to, [mark.value])],
    },
  ];
}
