import * as z from 'zod';
import { RemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import { defineTool, fromRoot, taskArgument } from '../../hosts/mcp/tool';
import { proposeChange, proposeContent, proposeNote } from './propose';

export const proposeTool = defineTool({
  name: 'propose',
  title: 'Propose a change to a shared artifact',
  description:
    'Hands a change to a shared artifact to the integrator, instead of writing the file. Give content or note. With ' +
    'neither, the change that is on disk becomes the proposal and the file is put back as it was committed.',
  effect: 'ends',
  input: {
    task: taskArgument,
    path: z.string().describe("From the worktree's root, or absolute."),
    content: z.string().optional().describe("The file's whole new text. It can be merged with others' proposals."),
    note: z.string().optional().describe('The change in prose, for the integrator to make.'),
  },
  async run({ task, path: given, content, note }, call) {
    if (content !== undefined && note !== undefined) {
      throw new RemitError('input', 'usage', 'Give content or note, not both.');
    }
    const context = await call.open(task);
    const file = fromRoot(context, given);
    const { notes } = await (note !== undefined
      ? proposeNote(context, file, note)
      : content !== undefined
        ? proposeContent(context, file, Buffer.from(content))
        : proposeChange(context, file));
    return {
      message: oneLine([`Proposed a change to ${file}. It travels with the next delivery.`, ...notes].join(' ')),
      data: { proposal: { path: file, note } },
    };
  },
});
