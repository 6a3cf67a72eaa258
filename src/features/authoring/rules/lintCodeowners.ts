import { LIMITS } from '../../../core/contracts/rules/limits';
import { Codeowners } from '../../../core/ownership/rules/codeowners';
import type { AuthoringContext } from './context';
import { type Finding, finding } from './finding';

/** The rules of a CODEOWNERS file that are skipped. No rule bears on another, so each is read alone. */
export async function lintCodeowners(text: string, { pause }: AuthoringContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    await pause();
    const [problem] = new Codeowners(line).problems;
    if (problem)
      findings.push(finding({ start, end: start + line.length }, 'warning', 'skipped_rule', problem.message));
    if (findings.length === LIMITS.problemsPerFile) break;
  }
  return findings;
}
