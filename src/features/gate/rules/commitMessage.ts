import { oneLine, printable } from '../../../base/text/text';
import type { DeliveryPackage } from '../../../core/packages/rules/format';

const LONGEST_SUBJECT = 100;

/** The summary's first line, or the title where there is none or it is too long for a subject. */
export function subjectOf({ task, terms, summary }: DeliveryPackage): string {
  const [first = ''] = summary.split('\n');
  const subject = [first, terms.title]
    .map((text) => oneLine(text).trim())
    .find((text) => text && text.length <= LONGEST_SUBJECT);
  return subject ?? oneLine(`Integrate ${task}`);
}

/** A line of the owner's summary that could pass for a trailer is indented. */
export function commitMessage(delivery: DeliveryPackage, integrator: string): string {
  const { task, summary, id, owner } = delivery;
  const trailers = { Task: task, Package: id, Owner: owner, Integrator: integrator };
  const subject = subjectOf(delivery);
  const body = printable(summary)
    .split('\n')
    .filter((line, index) => index > 0 || line.trim() !== subject);
  const paragraphs = [
    subject,
    body
      .join('\n')
      .trim()
      .replace(/^(?=[\w-]+:|---)/gm, '  '),
    Object.entries(trailers)
      .map(([key, value]) => `Remit-${key}: ${oneLine(value)}`)
      .join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
