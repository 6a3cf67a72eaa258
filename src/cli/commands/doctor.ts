import { runDoctor } from '../../actions/doctor/doctor';
import { isHealthy } from '../../model/doctor';
import type { Cli } from '../cli';
import { table } from '../print';

export function addDoctor(cli: Cli): void {
  cli
    .command('doctor', "Find what is wrong with Remit's state, and mend it or say how.", ['doctor', 'doctor --dry-run'])
    .option('--dry-run', 'tell what is wrong, and mend nothing')
    .action(async ({ dryRun }) => {
      const findings = await runDoctor(cli.directory, { dryRun });
      const healthy = isHealthy(findings);
      cli.report({
        json: { healthy, findings },
        text: table(findings.map(({ status, message }) => [status, message])) || 'Nothing is wrong.',
        ok: healthy,
      });
    });
}
