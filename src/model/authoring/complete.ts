import * as z from 'zod/mini';
import { readContracts } from '../contracts/readContracts';
import { readIntegration } from '../contracts/readIntegration';
import { contractSchema, integrationSchema, roleOf, type Schema } from '../contracts/schema';
import { foldName } from '../contracts/suggest';
import { readSource, type Source } from '../contracts/syntax/source';
import { inline } from '../contracts/syntax/splice';
import { lineAt, type Node, type Span } from '../contracts/syntax/tree';
import { DEFAULT_STOP_CONDITIONS, INTEGRATION_FILE, type Contract } from '../contracts/types';
import { literalPattern } from '../paths/patterns';
import { sharedPatterns, type AuthoringContext } from './context';
import { fileTree } from './fileTree';

export interface Completion {
  kind: 'key' | 'file' | 'folder' | 'check' | 'task' | 'value';
  label: string;
  /** What replaces the span, quoted as the place needs. */
  text: string;
  /** Plain text. */
  detail?: string;
}

type Choice = Omit<Completion, 'text'>;

/** What the schema expects at the cursor. `taken` holds the keys or items that are written beside it. */
interface Slot {
  schema: Schema;
  field: string;
  taken: string[];
  isKey?: true;
  /** No key can start here: inside brackets, or after another key on its line. */
  valuesOnly?: boolean;
}

const STAND_IN = 'cursor_stand_in';

const STOP_DETAILS: Record<string, string> = {
  'shared-artifact-needed': 'The work needs a shared artifact that the contract does not request.',
  'ownership-conflict': 'The work needs a file that another task holds.',
  'input-drift': 'An input changed after the claim.',
};

/** What may be written at an offset of a contract file or of integration.yaml. The editor filters by what is typed. */
export function complete(file: string, text: string, offset: number, context: AuthoringContext): Span & { items: Completion[] } {
  const { start, end, quote } = wordAt(text, offset);
  const root = file === INTEGRATION_FILE ? integrationSchema : contractSchema;
  const hasColon = /^["']?\s*:/.test(text.slice(end, lineAt(text, end).end));
  // Half-typed text seldom parses, so a stand-in takes the word's place: first as a value, then as a key.
  const standIn = quote || !/\.jsonc?$/i.test(file) ? STAND_IN : `"${STAND_IN}"`;
  const probe = (middle: string, rest: number) => {
    const source = readSource(file, text.slice(0, start) + middle + text.slice(rest));
    const slot = source.documents.map((node) => findSlot(source.text, node, { schema: root, field: '', taken: [] }, start)).find(Boolean);
    return { source, slot };
  };
  const asValue = probe(standIn, end);
  const { source, slot } = asValue.slot ? asValue : probe(`${standIn}${quote}: 0`, end + Number(quote !== '' && text[end] === quote));
  if (!slot) return { start, end, items: [] };

  const write = (label: string) => {
    if (!quote) return /\s/.test(label) ? JSON.stringify(label) : inline(source, label);
    return quote === '"' ? JSON.stringify(label).slice(1, -1) : label.replaceAll("'", "''");
  };
  const keysFit = slot.isKey === true || (source.format === 'yaml' && !quote && !slot.valuesOnly);
  const keys = keysFit ? keyChoices(slot) : [];
  const values = slot.isKey ? [] : valueChoices(slot, text.slice(start, offset), source, context);
  const items = [
    ...values.map((choice) => ({ ...choice, text: slot.field === 'readOnly' ? choice.label : write(choice.label) })),
    ...keys.map((choice) => ({ ...choice, text: write(choice.label) + (hasColon || quote ? '' : ': ') })),
  ];
  return { start, end, items };
}

/** The word around the cursor, or what stands between the quotes around it. */
function wordAt(text: string, offset: number): Span & { quote: string } {
  const line = lineAt(text, offset);
  const [before, after] = [text.slice(Math.max(line.start, offset - 2000), offset), text.slice(offset, line.end)];
  const last = Array.from(before.matchAll(/(?<!\w)(["'])(.*?)(\1|$)/g)).at(-1);
  if (last?.[1] && !last[3]) {
    return { start: offset - (last[2]?.length ?? 0), end: offset + Math.max(0, after.indexOf(last[1])), quote: last[1] };
  }
  const head = before.split(/[\s,[{]/).at(-1) ?? '';
  return { start: offset - head.length, end: offset + (/^[^\s,\]}:]*/.exec(after)?.[0].length ?? 0), quote: '' };
}

function findSlot(text: string, node: Node, slot: Slot, offset: number): Slot | undefined {
  if (offset < node.start || offset >= node.end || node.alias) return undefined;
  const schema = itemSchema(slot.schema);
  if (node.kind === 'list') {
    const taken = node.items.flatMap((item) => (item.kind === 'text' ? item.text : []));
    return node.items.map((item) => findSlot(text, item, { ...slot, taken, valuesOnly: node.flow }, offset)).find(Boolean);
  }
  if (node.kind !== 'map') return { ...slot, schema };
  const shape = shapeOf(schema);
  for (const { key, value } of node.entries) {
    if (offset >= key.start && offset < key.end) {
      return { schema, field: slot.field, taken: node.entries.map((entry) => entry.key.text), isKey: true };
    }
    const name = Object.keys(shape).find((candidate) => foldName(candidate) === foldName(key.text)) ?? '';
    const isWrapper = slot.field === '' && name === '' && /^(tasks|contracts)$/i.test(key.text);
    const inner = schema instanceof z.ZodMiniRecord ? schema.def.valueType : isWrapper ? schema : shape[name];
    const sameLine = !/[\r\n]/.test(text.slice(key.end, value.start));
    const found = inner && findSlot(text, value, { schema: inner, field: slot.field || name, taken: [], valuesOnly: sameLine }, offset);
    if (found) return found;
  }
  return undefined;
}

function itemSchema(schema: Schema): Schema {
  if (schema instanceof z.ZodMiniOptional) return itemSchema(schema.def.innerType);
  return schema instanceof z.ZodMiniArray ? schema.def.element : schema;
}

function shapeOf(schema: Schema): Record<string, Schema> {
  const keyed = schema instanceof z.ZodMiniUnion ? schema.def.options[1] : schema;
  return keyed instanceof z.ZodMiniObject ? keyed.shape : {};
}

function keyChoices({ schema, taken, isKey }: Slot): Choice[] {
  const written = new Set(isKey ? taken.map(foldName) : []);
  return Object.entries(shapeOf(schema))
    .filter(([name]) => !written.has(foldName(name)))
    .map(([label, field]) => ({ kind: 'key', label, detail: z.globalRegistry.get(field)?.description }));
}

function valueChoices({ schema, field, taken }: Slot, typed: string, source: Source, context: AuthoringContext): Choice[] {
  const isIntegration = source.file === INTEGRATION_FILE;
  const integration = isIntegration ? readIntegration(source, context.root).integration : context.integration;
  const drafts = isIntegration ? [] : readContracts(source, context.root).drafts;
  const contracts: Contract[] = [...context.contracts.filter(({ file }) => file !== source.file), ...drafts];
  const own = drafts.find(({ marks }) => marks.some(({ value }) => value === STAND_IN))?.terms;
  const all = contracts.map(({ terms }) => terms);
  const values = (labels: string[]): Choice[] => [...new Set(labels)].map((label) => ({ kind: 'value', label }));
  const role = roleOf(schema);

  function choices(): Choice[] {
    if (field === 'requestedSharedWrites') return values(sharedPatterns(integration, contracts));
    if (role === 'pattern' || role === 'input') return pathChoices(typed, context.files);
    if (role === 'check' || field === 'globalChecks') {
      return Object.entries(integration.checks).map(([label, detail]) => ({ kind: 'check', label, detail }));
    }
    if (role === 'task') return all.filter((terms) => terms !== own).map(({ id, title, owner }) => ({ kind: 'task', label: id, detail: title || owner }));
    if (role === 'stop') {
      const conditions = values([...DEFAULT_STOP_CONDITIONS, ...all.flatMap((terms) => terms.stopConditions)]);
      return conditions.map((choice) => (Object.hasOwn(STOP_DETAILS, choice.label) ? { ...choice, detail: STOP_DETAILS[choice.label] } : choice));
    }
    if (field === 'resources') return values(all.flatMap((terms) => terms.resources));
    if (field === 'owner') return values([...all.map((terms) => terms.owner), context.integration.owner]);
    if (field === 'kind') return values(['task_contract']);
    return values(field === 'readOnly' ? ['true', 'false'] : []);
  }
  return choices().filter(({ label }) => label !== '' && label !== STAND_IN && !taken.includes(label));
}

/** The entries of the folder that has been typed so far. */
function pathChoices(typed: string, files: readonly string[]): Choice[] {
  const [, lead = '', folder = ''] = /^(!?(?:\.?\/)?)(.*\/)?/.exec(typed) ?? [];
  return fileTree(files)
    .list(folder.normalize('NFC'))
    .map((name) => {
      const kind = name.endsWith('/') ? 'folder' : 'file';
      return { kind, label: lead + literalPattern(folder + name.replace(/\/$/, '')) + (kind === 'folder' ? '/' : '') };
    });
}
