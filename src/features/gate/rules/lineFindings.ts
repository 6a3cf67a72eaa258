import { operands, option } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';
import { Ownership } from '../../../core/ownership/rules/ownership';
import type { Stroke } from '../../journal/rules/weave';
import { finding, type Finding } from './findings';

interface FileLines {
  path: string;
  buildsOn: readonly Pick<Stroke, 'session' | 'work'>[];
}

/** A change to another's uncommitted line in an open file cannot land before that line. */
export function lineFindings(
  { task }: Claim,
  files: readonly FileLines[],
  claims: readonly Claim[],
  ownership: Ownership,
): Finding[] {
  const open = files.filter(({ path }) => ownership.isOpenTo(task, path));
  return open.flatMap(({ path, buildsOn }) =>
    buildsOn.map(({ session, work }) => {
      const other = claims.find((claim) => claim.work === work)?.task;
      const say = (whose: string, next: string) =>
        finding('builds_on_uncommitted', path, `It changes lines of ${whose} in ${path}, which have not landed.`, next);
      if (other !== undefined)
        return say(other, `Once that is delivered, run "remit integrate ${operands([other, task])}".`);
      if (session !== null)
        return say(
          session,
          `Commit those first: "remit commit ${operands([path], `${option('--session', session)} -m TEXT`)}".`,
        );
      const include = `"remit deliver ${option('--task', task)} ${option('--include', path)}"`;
      return say('nobody known', `If they are this task's, run ${include}.`);
    }),
  );
}
