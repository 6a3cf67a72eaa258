import { operands } from '../../../base/text/text';
import type { LeftOut } from './format';

/** Why a package lacks some work, and what its owner can do about that. */
export function describeLeftOut({ path, kind }: LeftOut): { message: string; next: string } {
  const unmark = (flag: string) => `"git update-index --no-${flag} ${operands([path])}"`;
  switch (kind) {
    case 'repository':
      return {
        message: `${path} is a git repository of its own, so the package lacks its files.`,
        next: `The owner moves ${path}/.git away, makes it a submodule or has git ignore it`,
      };
    case 'submodule':
      return {
        message: `The submodule ${path} has uncommitted work, which the package lacks.`,
        next: 'The owner commits and pushes it there',
      };
    case 'flagged':
      return {
        message: `Git was told to overlook ${path}, so the package lacks its change.`,
        next: `The owner runs ${unmark('skip-worktree')} and ${unmark('assume-unchanged')}`,
      };
  }
}
