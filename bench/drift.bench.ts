// What looking for drift adds to a hook call when nothing has moved.
import { openContext } from '../src/core/context';
import { readWatch } from '../src/features/drift/store/inputWatch';
import { noticesFor } from '../src/features/guard/notices';
import { contract, repository, until } from '../test/support/repos';
import { medianTime, report } from './measure';

async function measure(inputs: number): Promise<void> {
  const files = Object.fromEntries(Array.from({ length: inputs }, (_, n) => [`docs/${n}.md`, `${n}\n`]));
  const repo = repository({
    ...files,
    '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'], inputSnapshot: ['docs/'] }),
  });
  repo.remit('claim a');
  const context = await openContext(repo.root, { task: 'a' });
  const { claim } = context.caller;
  if (!claim) throw new Error('The claim was refused.');
  const look = () => readWatch(context.snapshot.location, claim);
  await until(async () => (await noticesFor(context)).length === 0 && look());
  report({ name: `Nothing moved, ${inputs} inputs`, value: medianTime(look, 21) });
}

void measure(10).then(() => measure(1000));
