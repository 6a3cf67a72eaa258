import type { Cli } from '../../hosts/cli/cli';
import { table } from '../../hosts/cli/print';
import { runDoctor } from './doctor';
import { isHealthy } from './rules/doctor';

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
