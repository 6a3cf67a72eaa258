// The files whose change is a sign that git has done something. They are watched, and never read.
import path from 'node:path';
import type { Location } from './location';

/** A commit, a checkout or a change of what is staged touches one of these. */
export const worktreeSigns = ({ gitDir }: Location): string[] =>
  ['HEAD', 'logs/HEAD', 'index', 'reftable/tables.list'].map((name) => path.join(gitDir, name));

/** Every file in which git may keep a branch's tip. */
export const branchSigns = ({ commonDir }: Location, branch: string): string[] =>
  [`refs/heads/${branch}`, 'packed-refs', 'reftable/tables.list'].map((name) => path.join(commonDir, name));
