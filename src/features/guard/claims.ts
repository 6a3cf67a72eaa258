// Whose claim a sweep reaches.
import path from 'node:path';
import { statOf } from '../../base/files/files';
import { findOverlap } from '../../base/paths/overlap';
import { literalPattern } from '../../base/paths/patterns';
import { workingClaim } from '../../core/callers/rules/caller';
import type { Context } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { exists } from '../../core/paths';
import { isIn } from '../journal/work';
import { boundsIn, listedByGit } from './reach';
import type { Sweep } from './rules/threat';

/** The claims of other sessions that can write in this worktree. */
export function neighbours({ snapshot, caller }: Context): Claim[] {
  const own = workingClaim(caller, snapshot);
  return snapshot.claims.filter((claim) => claim !== own && claim.worktree === snapshot.worktree);
}

/** Most git commands count as taking all the claimed paths in their reach, whether or not those have changed yet. */
export const goesByPaths = ({ folder, takes, aborts }: Sweep): boolean =>
  folder !== undefined && !takes.startsWith('staged') && !aborts;

export function claimsInReach(context: Context, sweep: Sweep): Claim[] {
  const { snapshot } = context;
  const { location, ownership } = snapshot;
  const claims = neighbours(context);
  if (claims.length === 0) return [];
  const bounds = boundsIn(location, sweep);
  if (!goesByPaths(sweep)) {
    // No journal has what is ignored, so nothing could bring a claimed folder of that kind back.
    const isLost = (named: string) =>
      bounds.some((bound) => isIn([bound])(named) || isIn([named])(bound)) &&
      exists(location, named) &&
      [named, `${named}/`].some((name) => snapshot.isIgnored(name));
    const removes =
      sweep.folder === undefined && sweep.effect === 'discard' && bounds.some((bound) => exists(location, bound));
    return removes
      ? claims.filter(({ terms }) => terms.exclusivePaths.some((pattern) => isLost(pattern.replace(/\/(\*\*)?$/, ''))))
      : [];
  }
  const listed = sweep.exactly?.by === 'pathspecs' ? undefined : listedByGit(location, sweep);
  const reached = sweep.exactly?.by === 'patches' && listed ? listed : [...bounds, ...(listed ?? [])];
  const options = { ignoreCase: location.ignoreCase, except: ownership.sharedPatterns };
  const reaches = (claim: Claim, file: string) =>
    file === '' ||
    (statOf(path.join(location.root, file))?.isFile()
      ? ownership.holderOf(file).task === claim.task
      : findOverlap([literalPattern(file)], claim.terms.exclusivePaths, options) !== undefined);
  return claims.filter((claim) => reached.some((file) => reaches(claim, file)));
}
