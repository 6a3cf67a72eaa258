import fs from 'node:fs';
import path from 'node:path';
import type { Location } from '../../../base/git/location';
import { slug } from '../../../base/text/slug';
import { OUT_FOLDER } from '../../../core/contracts/rules/types';

/** A folder that git ignores. It lies in the worktree, since an agent's sandbox may write nowhere else. */
export function outDirOf({ root }: Location, task: string): string {
  const folder = path.join(root, OUT_FOLDER, slug(task));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, '..', '.gitignore'), '*\n');
  return folder;
}
