import path from 'node:path';
import { RemitError } from '../../../base/errors';
import type { Location } from '../../../base/git/location';
import { patchedTree } from '../../../base/git/patch';
import { keptTree, treeOf } from '../../../base/git/trees';
import type { DeliveryPackage } from '../../../core/packages/rules/format';
import { PACKAGE_FILES, packageDir, packageRef } from '../../../core/packages/store/packages';

export interface PackageTrees {
  base: string;
  tree: string;
}

/** A package's two trees. One that came from another machine has only its patch, from which its tree is rebuilt. */
export async function packageTrees(location: Location, delivery: DeliveryPackage): Promise<PackageTrees> {
  const base = (await treeOf(location, delivery.base)) ?? (await keptTree(location, packageRef(delivery.id), 'base'));
  if (base === undefined) {
    throw new RemitError(
      'refused',
      'base_missing',
      `This clone lacks the commit ${delivery.base.slice(0, 10)} that the package builds on.`,
    );
  }
  // The patch is what people read, so it is the patch that must give the tree.
  const patch = path.join(packageDir(location, delivery.id), PACKAGE_FILES.patch);
  const tree = await patchedTree(location, base, patch);
  if (tree !== delivery.tree)
    throw new RemitError('refused', 'package_altered', "The package's patch does not give the tree that it names.");
  return { base, tree };
}
