import { bounded, oneLine, operands } from '../../../base/text/text';
import { describeAcceptance } from '../../../core/contracts/rules/terms';
import type { Handoff } from '../../../core/packages/rules/handoffFormat';

/** All that a receiver should read before answering, as plain text, with at most `most` items under each heading. */
export function describeHandoff(
  handoff: Handoff,
  most?: number,
  seeAll = `"remit handoff show ${operands([handoff.task], '--json')}" lists them all.`,
): string {
  const sections: [string, string[]][] = [
    ['Goal', [handoff.goal]],
    ['Next', handoff.next],
    ['Scope', handoff.scope],
    ['Acceptance', handoff.acceptance.map(describeAcceptance)],
    [
      'Work so far',
      handoff.artifacts.map(
        ({ change, path, sha256 }) => `${change} ${path}${sha256 ? ` (${sha256.slice(0, 12)})` : ''}`,
      ),
    ],
    ['Proposals', handoff.proposals.map(({ proposal }) => proposal.path)],
    [
      'Decisions',
      handoff.decisions.map(({ choice, evidence, rejected }) =>
        [choice, ...evidence.map((text) => `evidence: ${text}`), ...rejected.map((text) => `rejected: ${text}`)].join(
          '; ',
        ),
      ),
    ],
    ['Effects outside the repository', handoff.effects.map(({ effect, outcome }) => `${effect} (${outcome})`)],
    ['Possible secrets in the work', handoff.secrets.map(({ path, line }) => `${path}:${line}`)],
    [`Stays with ${handoff.from}`, handoff.leftBehind],
  ];
  return sections
    .filter(([, items]) => items.length > 0)
    .flatMap(([heading, items]) => {
      if (items.length === 1) return `${heading}: ${items.join('')}`;
      return [`${heading}:`, ...bounded(items, seeAll, most).map((item) => `  - ${item}`)];
    })
    .map(oneLine)
    .join('\n');
}
