import * as z from 'zod';
import { defineTool, ownTask } from '../../hosts/mcp/tool';
import { nextNumber } from './next';

export const nextTool = defineTool({
  name: 'next',
  title: 'Take the next number',
  description:
    'Gives an id, such as that of an ADR or a migration, that no other session or worktree gets. Use it instead of ' +
    'counting the files.',
  effect: 'records',
  input: { counter: z.string().describe('A name under counters in .remit/integration.yaml.'), task: ownTask },
  async run({ counter, task }, call) {
    const taken = await nextNumber(await call.open(task), counter);
    return { message: `${taken.id} is yours.`, data: taken };
  },
});
