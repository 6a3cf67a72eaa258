// What runs before a commit in a worktree.
import path from 'node:path';
import { SIGNATURE } from '../../agents/commands';
import { hooksFolder } from '../../base/git/config';
import type { Location } from '../../base/git/location';
import { HOOK_MANAGERS } from './rules/hookManagers';
import { existsOrIsLink, peek } from './store/files';

export const hasCommitHook = async (location: Location): Promise<boolean> =>
  location.kind !== 'plain' && (await findHooks(location)).installed;

export async function findHooks(location: Location) {
  const { root } = location;
  const folder = await hooksFolder(location);
  // Husky generates the folder `_`, whose hooks run the scripts beside it.
  const husky = path.basename(folder) === '_' && path.basename(path.dirname(folder)) === '.husky';
  const script = path.join(husky ? path.dirname(folder) : folder, 'pre-commit');
  const settings = HOOK_MANAGERS.flatMap((manager) => {
    const file = manager.files.find((candidate) => existsOrIsLink(path.join(root, candidate)));
    return file ? [{ manager, file }] : [];
  });
  const text = peek(script);
  const runner = settings.find(({ manager }) => manager.generated.test(text));
  const source = runner ? peek(path.join(root, runner.file)) : text;
  return { script, husky, settings, runner, installed: existsOrIsLink(folder) && source.includes(SIGNATURE) };
}
