import type { PlacedContract } from './readContracts';
import { findEntry } from './reader';
import type { Source } from './syntax/source';
import { appendEntry, appendItems, inline, lineEnd, type ListItem, setValue, type Splice } from './syntax/splice';
import type { Acceptance, SharedArtifact } from './types';

type ListField =
  'exclusivePaths' | 'acceptance' | 'stopConditions' | 'requestedSharedWrites' | 'sharedArtifacts' | 'dependsOn';

/** Adds the items that a list lacks, whether it is written as a list, as one value, through an alias or not at all. */
export function addItems(source: Source, draft: PlacedContract, field: ListField, items: ListItem[] = []): Splice[] {
  const present = presentItems(draft, field);
  const known = new Set(present.map((item) => JSON.stringify(item)));
  const added = items.filter((item) => known.size < known.add(JSON.stringify(item)).size);
  if (added.length === 0) return [];
  const entry = findEntry(draft.node.entries, field);
  if (!entry) return appendEntry(source, draft.node, spell(draft, field), [...present, ...added]);
  const { value } = entry;
  if (value.kind === 'list' && !value.alias) return appendItems(source, value, added);
  const lonePath = field === 'exclusivePaths' && value.kind === 'text' && present.length === 1;
  return setValue(source, entry, [...(lonePath ? [value.text] : present), ...added]);
}

/** Adds to a plan's `files_modified`. Where it has none, the new list starts with the files that its tasks name. */
export function addPlanFiles(source: Source, { terms, node, values }: PlacedContract, patterns: string[]): Splice[] {
  const added = [...new Set(patterns)].filter((pattern) => !terms.exclusivePaths.includes(pattern));
  if (added.length === 0) return [];
  const entry = findEntry(node.entries, 'files_modified');
  if (entry?.value.kind === 'list' && !entry.value.alias) return appendItems(source, entry.value, added);
  const all = [...new Set(values.filter(({ role }) => role === 'pattern').map(({ value }) => value)), ...added];
  if (entry) return setValue(source, entry, all);
  const line = `files_modified: ${inline(source, all)}${lineEnd(source.text)}`;
  const dashes = `---${lineEnd(source.text)}`;
  const start = /^\s*---[ \t]*(\r\n?|\n)/.exec(source.text)?.[0].length ?? 0;
  return [{ start, end: start, text: start > 0 ? line : dashes + line + dashes }];
}

export function setOwner(source: Source, draft: PlacedContract, owner: string): Splice[] {
  if (owner === draft.terms.owner) return [];
  const entry = findEntry(draft.node.entries, 'owner');
  return entry ? setValue(source, entry, owner) : appendEntry(source, draft.node, spell(draft, 'owner'), owner);
}

function presentItems({ terms }: PlacedContract, field: ListField): ListItem[] {
  if (field === 'acceptance') return terms.acceptance.map(acceptanceItem);
  if (field !== 'sharedArtifacts') return terms[field];
  return terms.sharedArtifacts.map(artifactItem);
}

/** Spells a new key as the contract spells its others. */
function spell({ node }: PlacedContract, field: string): string {
  const keys = node.entries.map(({ key }) => key.text).filter((key) => !/^(x-|[$._])/i.test(key));
  const separator = /[_ -]/.exec(keys.join(''))?.[0];
  const key = separator ? field.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase()) : field;
  return keys.length > 0 && keys.every((other) => /^[A-Z]/.test(other))
    ? key.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
    : key;
}

export const artifactItem = ({ path, regenerate }: SharedArtifact): ListItem =>
  regenerate ? { path, regenerate } : path;

export function acceptanceItem(item: Acceptance): ListItem {
  if (item.kind === 'check') return item.name;
  return item.kind === 'run' ? { run: item.command } : { review: item.text };
}
