import { LIMITS } from '../../../core/contracts/rules/limits';
import { Codeowners } from '../../../core/ownership/rules/codeowners';
import type { AuthoringContext } from './context';
import { type Remark, remark } from './remark';

/** The rules of a CODEOWNERS file that are skipped. No rule bears on another, so each is read alone. */
export async function lintCodeowners(text: string, { pause }: AuthoringContext): Promise<Remark[]> {
  const findings: Remark[] = [];
  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    await pause();
    const [problem] = new Codeowners(line).problems;
    if (problem) findings.push(remark({ start, end: start + line.length }, 'warning', 'skipped_rule', problem.message));
    if (findings.length === LIMITS.problemsPerFile) break;
  }
  return findings;
}
