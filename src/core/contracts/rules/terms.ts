import type { TermChange } from '../../ledger/rules/events';
import type { Acceptance, Terms } from './types';

/** How two versions of a contract differ, field by field. The order of a list does not count. */
export function termChanges(before: Terms, after: Terms): TermChange[] {
  const earlier = spelledOut(before);
  return Object.entries(spelledOut(after))
    .map(([field, values]) => {
      const old = earlier[field] ?? [];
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

function spelledOut(terms: Terms): Record<string, string[]> {
  return {
    title: [terms.title].filter(Boolean),
    owner: [terms.owner],
    exclusivePaths: terms.exclusivePaths,
    acceptance: terms.acceptance.map(describeAcceptance),
    stopConditions: terms.stopConditions,
    inputSnapshot: [
      ...terms.inputs.map(({ path, sha256 }) => (sha256 ? `${path} (${sha256})` : path)),
      ...terms.inputNotes,
    ],
    requestedSharedWrites: terms.requestedSharedWrites,
    sharedArtifacts: terms.sharedArtifacts.map(({ path, regenerate }) =>
      regenerate ? `${path} (${regenerate})` : path,
    ),
    dependsOn: terms.dependsOn,
    resources: terms.resources,
    readOnly: [String(terms.readOnly)],
  };
}
