import { readContracts } from '../../../core/contracts/rules/readContracts';
import { roleOf } from '../../../core/contracts/rules/schema';
import { foldName } from '../../../core/contracts/rules/suggest';
import { readSource } from '../../../core/contracts/rules/syntax/source';
import type { Span } from '../../../core/contracts/rules/syntax/tree';
import type { AuthoringContext } from './context';
import { descriptionOf, shapeOf, slotAt } from './slot';

/** Both strings are plain text. */
export interface FieldHelp extends Span {
  name: string;
  meaning: string;
}

/** What the key, the named check or the task id at an offset stands for. */
export function explainAt(
  file: string,
  text: string,
  offset: number,
  context: AuthoringContext,
): FieldHelp | undefined {
  const source = readSource(file, text);
  const slot = slotAt(source, offset);
  if (slot?.key) {
    const { start, end, text: written } = slot.key;
    const entry = Object.entries(shapeOf(slot.schema)).find(([name]) => foldName(name) === foldName(written));
    const meaning = entry && descriptionOf(entry[1]);
    return meaning ? { start, end, name: entry[0], meaning } : undefined;
  }
  if (!slot || !roleOf(slot.schema)) return undefined;
  const values = readContracts(source, context.root).drafts.flatMap((draft) => draft.values);
  const placed = values.find(({ start, end }) => start <= offset && offset < end);
  if (!placed) return undefined;
  const { start, end, role, value: name } = placed;
  const { checks } = context.integration;
  if (role === 'check' && Object.hasOwn(checks, name))
    return { start, end, name, meaning: `Runs ${checks[name] ?? ''}` };
  const terms = role === 'task' ? context.contracts.find((contract) => contract.terms.id === name)?.terms : undefined;
  const meaning = terms && [terms.title, terms.owner, context.isDone(name) ? 'done' : 'not done yet'].filter(Boolean);
  return meaning && { start, end, name, meaning: meaning.join(' · ') };
}
