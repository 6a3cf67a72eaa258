import path from 'node:path';
import { readText, statOf } from '../../base/files/files';
import { CODEOWNERS_FILES, type Forge, forgeByPlace, MAX_CODEOWNERS_BYTES } from './rules/codeowners';
import { GithubOwners } from './rules/githubOwners';
import { forgeByText, GitlabOwners } from './rules/gitlabOwners';

/** A worktree's CODEOWNERS. The file is parsed when it is first asked. */
export function codeownersAt(root: string): { version: string; ownersOf: (file: string) => readonly string[] } {
  const name = CODEOWNERS_FILES.find((candidate) => statOf(path.join(root, candidate))?.isFile());
  if (name === undefined) return { version: '', ownersOf: () => [] };
  const file = path.join(root, name);
  const stat = statOf(file);
  const parse = () => {
    const text = (stat?.size ?? 0) > MAX_CODEOWNERS_BYTES ? '' : (readText(file) ?? '');
    return forgeOf(root, name, text) === 'gitlab' ? new GitlabOwners(text) : new GithubOwners(text);
  };
  let codeowners: GitlabOwners | GithubOwners | undefined;
  return {
    version: `${file} ${stat?.ctimeMs ?? ''} ${forgeAt(root, name) ?? ''}`,
    ownersOf: (asked) => (codeowners ??= parse()).ownersOf(asked),
  };
}

/** Whose rules apply to the CODEOWNERS file at `name`, if it holds `text`. */
export const forgeOf = (root: string, name: string, text: string): Forge => forgeAt(root, name) ?? forgeByText(text);

const forgeAt = (root: string, name: string) =>
  forgeByPlace(name, (sign) => statOf(path.join(root, sign)) !== undefined);
