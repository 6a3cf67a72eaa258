import type { TermChange } from '../../ledger/rules/events';
import type { Acceptance, ContractField, Terms } from './types';

/** How two versions of a contract differ, field by field. The order of a list does not count. */
export function termChanges(before: Terms, after: Terms): TermChange[] {
  const earlier: Record<string, Spelled> = spelledOut(before);
  return Object.entries(spelledOut(after))
    .map(([field, { values }]) => {
      const old = earlier[field]?.values ?? [];
      return {
        field,
        added: values.filter((value) => !old.includes(value)),
        removed: old.filter((value) => !values.includes(value)),
      };
    })
    .filter(({ added, removed }) => added.length + removed.length > 0);
}

export function describeChange({ field, added, removed }: TermChange): string {
  return `${field} ${[...added.map((value) => `+${value}`), ...removed.map((value) => `−${value}`)].join(', ')}`;
}

export function describeAcceptance(item: Acceptance): string {
  if (item.kind === 'review') return `review: ${item.text}`;
  if (item.kind === 'run') return `run: ${item.command}`;
  return item.command === undefined ? item.name : `${item.name} (${item.command})`;
}

/** Every list of patterns in the terms. */
export const patternLists = (terms: Terms): string[][] =>
  Object.values(spelledOut(terms)).map(({ patterns }) => patterns);

interface Spelled {
  /** What an amendment compares and shows. */
  values: string[];
  patterns: string[];
}

function spelledOut(terms: Terms): Record<Exclude<ContractField, 'id'>, Spelled> {
  const words = (values: string[]) => ({ values, patterns: [] });
  const paths = (patterns: string[], values = patterns) => ({ values, patterns });
  const pathOf = ({ path }: { path: string }) => path;
  const noted = (path: string, note?: string) => (note ? `${path} (${note})` : path);
  const { inputs, sharedArtifacts } = terms;
  return {
    title: words([terms.title].filter(Boolean)),
    owner: words([terms.owner]),
    exclusivePaths: paths(terms.exclusivePaths),
    acceptance: words(terms.acceptance.map(describeAcceptance)),
    stopConditions: words(terms.stopConditions),
    inputSnapshot: paths(inputs.map(pathOf), [
      ...inputs.map(({ path, sha256 }) => noted(path, sha256)),
      ...terms.inputNotes,
    ]),
    requestedSharedWrites: paths(terms.requestedSharedWrites),
    sharedArtifacts: paths(
      sharedArtifacts.map(pathOf),
      sharedArtifacts.map(({ path, regenerate }) => noted(path, regenerate)),
    ),
    dependsOn: words(terms.dependsOn),
    resources: words(terms.resources),
    readOnly: words([String(terms.readOnly)]),
  };
}
