import { stringify } from 'yaml';
import { type Claim, recordsOf } from '../claim';
import { maskSecrets } from '../secrets';
import { markdownText } from '../text';
import { historyOf } from './contents';
import type { DeliveryPackage, Verification } from './format';
import { checkLine, decisionLine, markdownPage, paragraphs, section } from './markdown';

export interface Done {
  claim: Claim;
  at: string;
  summary?: string;
  delivery?: DeliveryPackage;
  /** Present when the gate accepted the delivery. */
  gate?: {
    by: string;
    globalChecks: readonly Verification[];
    overruled: readonly string[];
    /** The hashes that the signatures which counted carry. */
    content: { work: string; terms: string };
  };
}

/** The short record that marks a task as done, for whoever comes next. */
export function doneRecord({ claim, at, summary, delivery, gate }: Done): string {
  const { task, owner, terms } = claim;
  const header = { kind: 'done_record', version: 1, task, owner, at, gated: gate !== undefined, package: delivery?.id };
  const withoutGate = `Finished without the gate.${delivery ? '' : ' No package was delivered, so no check is on record.'}`;
  const signatures = recordsOf(claim, 'signed')
    .filter(({ content }) => content === gate?.content.work || content === gate?.content.terms)
    .map(({ name, review = 'the changed terms' }) => markdownText(`${name}: ${review}`));
  return markdownPage([
    `---\n${stringify(header)}---`,
    `# ${markdownText(terms.title || task)}`,
    paragraphs(summary ?? delivery?.summary ?? ''),
    gate ? `Accepted at the gate by ${markdownText(gate.by)}.` : withoutGate,
    section('Checks run by the owner', delivery?.verification.map(checkLine) ?? []),
    section('Checks run on the merged result', gate?.globalChecks.map(checkLine) ?? []),
    section('Signed', signatures),
    section('Overruled findings', gate?.overruled.map(markdownText) ?? []),
    section('Decisions', historyOf(claim, (text) => maskSecrets(text, {})).decisions.map(decisionLine)),
  ]);
}
