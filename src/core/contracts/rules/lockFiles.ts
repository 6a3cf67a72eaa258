export interface LockFile {
  /** The command that brings it into line with its manifests while upgrading as little as it can. */
  regenerate: string;
  /** The names of the files that it is made from, in its folder or beneath. */
  manifests: readonly string[];
}

const NODE = ['package.json', '.npmrc'];
const PYTHON = ['pyproject.toml'];

/** The lock files that Remit knows, by name. */
export const LOCK_FILES = new Map<string, LockFile>([
  ['package-lock.json', { regenerate: 'npm install --package-lock-only', manifests: NODE }],
  ['npm-shrinkwrap.json', { regenerate: 'npm install --package-lock-only', manifests: NODE }],
  ['pnpm-lock.yaml', { regenerate: 'pnpm install --lockfile-only', manifests: [...NODE, 'pnpm-workspace.yaml'] }],
  ['yarn.lock', { regenerate: 'yarn install', manifests: [...NODE, '.yarnrc.yml'] }],
  ['bun.lock', { regenerate: 'bun install --lockfile-only', manifests: NODE }],
  ['bun.lockb', { regenerate: 'bun install', manifests: NODE }],
  ['deno.lock', { regenerate: 'deno install', manifests: ['deno.json', 'deno.jsonc', 'package.json'] }],
  ['Cargo.lock', { regenerate: 'cargo update --workspace', manifests: ['Cargo.toml'] }],
  ['go.sum', { regenerate: 'go mod tidy', manifests: ['go.mod'] }],
  ['uv.lock', { regenerate: 'uv lock', manifests: PYTHON }],
  ['poetry.lock', { regenerate: 'poetry lock', manifests: PYTHON }],
  ['pdm.lock', { regenerate: 'pdm lock --update-reuse', manifests: PYTHON }],
  ['Pipfile.lock', { regenerate: 'pipenv lock', manifests: ['Pipfile'] }],
  ['Gemfile.lock', { regenerate: 'bundle lock', manifests: ['Gemfile'] }],
  ['composer.lock', { regenerate: 'composer update --lock', manifests: ['composer.json'] }],
  ['mix.lock', { regenerate: 'mix deps.get', manifests: ['mix.exs'] }],
  ['flake.lock', { regenerate: 'nix flake lock', manifests: ['flake.nix'] }],
]);
