import { buffer } from 'node:stream/consumers';
import { bounded } from '../../../base/text/text';
import { textOf } from '../../../base/text/encoding';
import { RemitError } from '../../../base/errors';
import { type Cli, ownTaskOption } from '../../../hosts/cli/cli';
import { SEE_JSON, table } from '../../../hosts/cli/print';
import { explainOutput } from '../explain';

export function addExplain(cli: Cli): void {
  cli
    .command(
      'explain',
      "Read a tool's output, and tell whose each file in it is and whether it is still being written.",
      ['explain < build.log'],
    )
    .option('--quiet', 'do not copy the input to standard error')
    .addOption(ownTaskOption())
    .action(async ({ quiet, task }) => {
      if (process.stdin.isTTY) {
        throw new RemitError('input', 'usage', 'Pipe some output in, as in "npm run build 2>&1 | remit explain".');
      }
      if (!quiet && !cli.json) process.stdin.on('data', (chunk) => process.stderr.write(chunk));
      const bytes = await buffer(process.stdin);
      // Windows PowerShell writes logs as UTF-16.
      const output = textOf(bytes);
      // The claims are read once the tool has ended, so that the answers are as new as they can be.
      const files = await explainOutput(await cli.open(task), output, cli.directory);
      const rows = files.map(({ path, line, message }) => [line === null ? path : `${path}:${line}`, message]);
      cli.report({
        json: files,
        text: table(bounded(rows, SEE_JSON)) || 'The output names no file of this repository.',
      });
    });
}
