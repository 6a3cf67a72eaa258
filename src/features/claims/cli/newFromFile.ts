import readline from 'node:readline/promises';
import { RemitError } from '../../../base/errors';
import { literalPattern } from '../../../base/paths/patterns';
import { oneLine, operands } from '../../../base/text/text';
import type { Snapshot } from '../../../core/snapshot';
import type { Cli, Report } from '../../../hosts/cli/cli';
import { lines, table } from '../../../hosts/cli/print';
import { type NewTask, writeContract } from '../contracts';
import { offerFrom } from '../fromFile';

/** Writes a contract for the task's own paths and those that `from` names. */
export async function newFromFile(cli: Cli, snapshot: Snapshot, from: string, task: NewTask): Promise<Report> {
  const offer = offerFrom(snapshot, cli.resolve(from));
  if (offer.paths.length + task.exclusivePaths.length === 0 && !task.readOnly) {
    const message = `${from} names no path that a task could claim. Name the paths after the task's name.`;
    throw new RemitError('input', 'exclusive_paths_missing', message);
  }
  const confirmed = await confirmPaths(cli, offer.paths);
  const exclusivePaths = [...new Set([...task.exclusivePaths, ...(confirmed ?? offer.paths).map(literalPattern)])];
  const file = writeContract(snapshot, { ...task, title: task.title ?? offer.title, exclusivePaths });
  const unconfirmed = confirmed === undefined && offer.paths.length > 0;
  const narrow = unconfirmed ? [`Some may be only to read. Delete those from exclusivePaths in ${file}.`] : [];
  return {
    json: { task: task.id, file, exclusivePaths, messages: narrow },
    text: lines(
      oneLine(`Wrote ${file}, with these paths:`),
      table(exclusivePaths, '  - '),
      ...narrow,
      oneLine(`Claim it with "remit claim ${operands([task.id])}".`),
    ),
  };
}

/** The paths that the person keeps; undefined where there is nobody to ask. */
async function confirmPaths(cli: Cli, paths: readonly string[]): Promise<string[] | undefined> {
  if (cli.json || !process.stdin.isTTY || !process.stderr.isTTY || paths.length === 0) return undefined;
  cli.note(table(['The file names these paths:', ...paths.map((path, index) => [`  ${index + 1}`, path])]));
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  terminal.setPrompt('Enter takes them all. Or type the numbers to drop, such as "2 5-7": ');
  terminal.prompt();
  try {
    for await (const answer of terminal) {
      const kept = withoutDropped(paths, answer);
      if (kept) return kept;
      terminal.prompt();
    }
  } finally {
    terminal.close();
  }
  throw new RemitError('refused', 'cancelled', 'Nothing was written.');
}

/** Undefined when the answer is not a list of numbers and ranges that are on offer. */
export function withoutDropped(paths: readonly string[], answer: string): string[] | undefined {
  const ranges = (answer.match(/[^\s,]+/g) ?? []).map((word) => {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    return [Number(from), Number(to)] as const;
  });
  if (!ranges.every(([from, to]) => from >= 1 && from <= to && to <= paths.length)) return undefined;
  return paths.filter((_, index) => !ranges.some(([from, to]) => from <= index + 1 && index + 1 <= to));
}
