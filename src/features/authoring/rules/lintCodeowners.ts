import { LIMITS } from '../../../core/contracts/rules/limits';
import type { Forge } from '../../../core/ownership/rules/codeowners';
import { GithubOwners } from '../../../core/ownership/rules/githubOwners';
import { gitlabReader } from '../../../core/ownership/rules/gitlabOwners';
import type { AuthoringContext } from './context';
import { type Remark, remark } from './remark';

/** The lines of a CODEOWNERS file that are skipped, in whole or in part. */
export async function lintCodeowners(text: string, forge: Forge, { pause }: AuthoringContext): Promise<Remark[]> {
  const findings: Remark[] = [];
  const read = forge === 'gitlab' ? gitlabReader() : readAlone;
  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    await pause();
    const { problem } = read(line);
    if (problem) findings.push(remark({ start, end: start + line.length }, 'warning', 'skipped_rule', problem));
    if (findings.length === LIMITS.problemsPerFile) break;
  }
  return findings;
}

/** On GitHub no rule bears on another. */
const readAlone = (line: string) => ({ problem: new GithubOwners(line).problems[0]?.message });
