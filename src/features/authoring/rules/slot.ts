import * as z from 'zod/mini';
import { contractSchema, integrationSchema, type Schema } from '../../../core/contracts/rules/schema';
import { foldName } from '../../../core/contracts/rules/suggest';
import type { Source } from '../../../core/contracts/rules/syntax/source';
import type { Node, TextNode } from '../../../core/contracts/rules/syntax/tree';
import { INTEGRATION_FILE } from '../../../core/contracts/rules/types';

/** What the schema expects at the cursor. `taken` holds the keys or items that are written beside it. */
export interface Slot {
  schema: Schema;
  field: string;
  taken: string[];
  /** Set when the cursor is on a key. */
  key?: TextNode;
  /** No key can start here: inside brackets, or after another key on its line. */
  valuesOnly?: boolean;
}

export function slotAt({ file, text, documents, plan }: Source, offset: number): Slot | undefined {
  if (plan !== undefined) return undefined;
  const schema = file === INTEGRATION_FILE ? integrationSchema : contractSchema;
  return documents.map((node) => findSlot(text, node, { schema, field: '', taken: [] }, offset)).find(Boolean);
}

function findSlot(text: string, node: Node, slot: Slot, offset: number): Slot | undefined {
  if (offset < node.start || offset >= node.end || node.alias) return undefined;
  const schema = itemSchema(slot.schema);
  if (node.kind === 'list') {
    const taken = node.items.flatMap((item) => (item.kind === 'text' ? item.text : []));
    return node.items
      .map((item) => findSlot(text, item, { ...slot, taken, valuesOnly: node.flow }, offset))
      .find(Boolean);
  }
  if (node.kind !== 'map') return { ...slot, schema };
  const shape = shapeOf(schema);
  for (const { key, value } of node.entries) {
    if (offset >= key.start && offset < key.end) {
      return { schema, field: slot.field, taken: node.entries.map((entry) => entry.key.text), key };
    }
    const name = Object.keys(shape).find((candidate) => foldName(candidate) === foldName(key.text)) ?? '';
    const isWrapper = slot.field === '' && name === '' && /^(tasks|contracts)$/i.test(key.text);
    const inner = schema instanceof z.ZodMiniRecord ? schema.def.valueType : isWrapper ? schema : shape[name];
    const sameLine = !/[\r\n]/.test(text.slice(key.end, value.start));
    const found =
      inner &&
      findSlot(text, value, { schema: inner, field: slot.field || name, taken: [], valuesOnly: sameLine }, offset);
    if (found) return found;
  }
  return undefined;
}

function itemSchema(schema: Schema): Schema {
  if (schema instanceof z.ZodMiniOptional) return itemSchema(schema.def.innerType);
  return schema instanceof z.ZodMiniArray ? schema.def.element : schema;
}

export function shapeOf(schema: Schema): Record<string, Schema> {
  const keyed = schema instanceof z.ZodMiniUnion ? schema.def.options[1] : schema;
  return keyed instanceof z.ZodMiniObject ? keyed.shape : {};
}

export const descriptionOf = (field: Schema): string | undefined => z.globalRegistry.get(field)?.description;

export const isList = (field: Schema): boolean =>
  field instanceof z.ZodMiniOptional && field.def.innerType instanceof z.ZodMiniArray;
