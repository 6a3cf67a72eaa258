import widthOf from 'fast-string-width';
import { oneLine } from '../../base/text/text';
import type { Preflight } from '../../core/ownership/rules/preflight';
import type { Progress } from '../../core/packages/rules/contents';
import type { Cli } from './cli';

/** Rows in aligned columns. A cell stays on its line, whatever it holds. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, widthOf(row[column] ?? '')), 0),
  );
  const padded = (cell: string, column: number) =>
    cell + ' '.repeat(Math.max(0, Math.min(widths[column] ?? 0, 60) - widthOf(cell)));
  return cells.map((row) => (indent + row.map(padded).join('  ')).trimEnd()).join('\n');
}

/** Lines of text. Those that are absent are left out. */
export const lines = (...parts: readonly (string | false | undefined | null)[]): string =>
  parts.filter(Boolean).join('\n');

export const bullets = (items: readonly string[]): string => items.map((item) => `  - ${oneLine(item)}`).join('\n');

export const block = (heading: string, body: string): string => body && `${heading}\n${body}`;

const STATUS_WORDS: Record<Preflight['status'], string> = {
  ready: 'is ready to claim.',
  requires_integration: 'is ready to claim, and needs the integrator.',
  blocked: 'is blocked.',
  not_applicable: 'has no contract.',
};

export const preflightText = (task: string, { status, messages }: Preflight): string =>
  lines(oneLine(`${task} ${STATUS_WORDS[status]}`), bullets(messages));

/** An agent's hook finds this line in a command's output, and binds the agent's session to the claim. */
export const claimIdLine = ({ id }: { id: string }): string => `Claim id: ${id}`;

/** Names each check as it runs. Ctrl+C ends it. */
export function checkProgress(cli: Cli): Progress {
  const signal = cli.interruption();
  return cli.json ? { signal } : { signal, onStart: ({ name }) => cli.note(oneLine(`Checking: ${name}`)) };
}
