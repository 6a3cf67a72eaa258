import { oneLine, printable } from '../../../base/text/text';
import type { Progress } from '../../../core/packages/rules/contents';
import { withProgress } from '../../../hosts/editor/progress';
import type { Workspace } from '../../../hosts/editor/workspace';

/** The package keeps the end of a check's output, so the panel may stop following a flood. */
const MOST_SHOWN = 2 << 20;

/** Runs checks under a notification that can cancel them, with their output in a panel as it comes. */
export function withChecks<T>(
  { checkOutput }: Workspace,
  title: string,
  run: (progress: Progress) => Promise<T>,
): Promise<T> {
  return withProgress(title, (signal, report) => {
    let shown = 0;
    checkOutput.clear();
    return run({
      signal,
      onStart({ name, command }) {
        shown = 0;
        report(name);
        checkOutput.appendLine(oneLine(`> ${command ?? name}`));
        checkOutput.show(true);
      },
      onOutput(text) {
        if (shown >= MOST_SHOWN) return;
        shown += text.length;
        checkOutput.append(printable(text) + (shown >= MOST_SHOWN ? '\n(The rest is not shown.)\n' : ''));
      },
      onResult: ({ name, outcome, note }) =>
        checkOutput.appendLine(oneLine(`${name}: ${outcome.replace('_', ' ')}${note ? ` (${note})` : ''}`) + '\n'),
    });
  });
}
