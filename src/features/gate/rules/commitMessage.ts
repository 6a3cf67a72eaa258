import { oneLine, printable } from '../../../base/text/text';
import type { DeliveryPackage } from '../../../core/packages/rules/format';

/** A line of the owner's summary that could pass for a trailer is indented. */
export function commitMessage({ task, terms, summary, id, owner }: DeliveryPackage, integrator: string): string {
  const trailers = { Task: task, Package: id, Owner: owner, Integrator: integrator };
  const paragraphs = [
    oneLine(`Integrate ${task}${terms.title ? `: ${terms.title}` : ''}`),
    printable(summary).replace(/^(?=[\w-]+:|---)/gm, '  '),
    Object.entries(trailers)
      .map(([key, value]) => `Remit-${key}: ${oneLine(value)}`)
      .join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
