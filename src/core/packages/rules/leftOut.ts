import { operands, shellWord } from '../../../base/text/text';
import type { LeftOut } from './format';

/** Why a package lacks some work, and what its owner can do about that. */
export function describeLeftOut({ path, kind, place = '' }: LeftOut): { message: string; next: string } {
  const unmark = (flag: string) => `"git update-index --no-${flag} ${operands([path])}"`;
  switch (kind) {
    case 'repository':
      return {
        message: `${path} is a git repository of its own, so the package lacks its files.`,
        next: `The owner makes it a submodule, has git ignore it, or moves ${path}/.git away and runs "git rm -f --cached --ignore-unmatch ${operands([path])}"`,
      };
    case 'submodule':
      return {
        message: `The submodule ${path} has uncommitted work, which the package lacks.`,
        next: 'The owner commits and pushes it there, or has git ignore it',
      };
    case 'committed':
      return {
        message: `The shared ${path} was changed in a commit that the target lacks, and the package has no proposal for it.`,
        next: `The owner runs "remit propose ${operands([path])}"`,
      };
    case 'branch':
      return {
        message: `The package is empty, while the branch ${place} has work in ${path}.`,
        next: `The owner runs "git switch ${shellWord(place)}"`,
      };
    case 'stash':
      return {
        message: `The package is empty, while ${place} has work in ${path}.`,
        next: `The owner runs "git stash apply ${shellWord(place)}"`,
      };
    case 'flagged':
      return {
        message: `Git was told to overlook ${path}, so the package lacks its change.`,
        next: `The owner runs ${unmark('skip-worktree')} and ${unmark('assume-unchanged')}`,
      };
  }
}
