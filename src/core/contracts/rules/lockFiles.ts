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

const nameOf = (file: string) => file.slice(file.lastIndexOf('/') + 1);
const folderOf = (file: string) => file.slice(0, file.lastIndexOf('/') + 1);

/** What else says which dependencies and tools get installed, or how. */
const OTHER_MANIFESTS = [
  /(^|\/)[^/]*(requirements|constraints)[^/]*(\/[^/]+)?\.(txt|in)$/,
  /(^|\/)(setup\.(py|cfg)|environment\.ya?ml|pixi\.(toml|lock)|uv\.toml)$/,
  /(^|\/)(pom\.xml|build\.sbt|gradle(-wrapper)?\.properties|gradle\.lockfile|libs\.versions\.toml)$|\.gradle(\.kts)?$/,
  /(^|\/)(packages\.(config|lock\.json)|Directory\.\w+\.props|global\.json)$|\.((cs|fs|vb)proj|slnx?)$/,
  /(^|\/)(go\.work|Package\.(swift|resolved)|Podfile(\.lock)?|pubspec\.(yaml|lock)|stack\.yaml)$|\.(gemspec|cabal)$/,
  /(^|\/)(CMakeLists\.txt|conanfile\.\w+|vcpkg\.json|(GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml)$/,
  /(^|\/)(\.yarnrc|\.pnpmfile\.cjs|bunfig\.toml|patches\/[^/]+\.patch)$|\.prisma$/,
  /(^|\/)(\.nvmrc|\.(node|python|ruby)-version|\.tool-versions|\.?mise\.toml|rust-toolchain(\.toml)?)$/,
];

/** Whether a change of a file calls for running `setup` again: a lock file, a manifest, or one that the command names. */
export function setupReads(command: string): (file: string) => boolean {
  const quoted = [...command.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([text]) => nameOf(text.slice(1, -1)));
  const known = [...LOCK_FILES].flatMap(([name, { manifests }]) => [name, ...manifests]);
  const names = new Set([...known, ...quoted, ...command.split(/[\s"'`;&|<>()=,/\\]+/)]);
  return (file) => names.has(nameOf(file)) || OTHER_MANIFESTS.some((pattern) => pattern.test(file));
}

/** The artifacts to rebuild after a change of these files. A known lock file is one only if it or a manifest of its changed. */
export function dueForRegenerating<Artifact extends { path: string }>(
  artifacts: readonly Artifact[],
  changed: readonly string[],
): Artifact[] {
  return artifacts.filter(({ path: pattern }) => {
    const name = nameOf(pattern);
    const lock = LOCK_FILES.get(name);
    if (!lock) return true;
    const folder = folderOf(pattern.replace(/[*?[{\\].*/s, ''));
    // A project beneath it that has such a lock file of its own is none of its workspaces.
    const apart = artifacts
      .flatMap(({ path }) => (nameOf(path) === name ? folderOf(path) : []))
      .filter((other) => other.length > folderOf(pattern).length && pattern === folder + name);
    return changed.some(
      (file) =>
        [name, ...lock.manifests].includes(nameOf(file)) &&
        file.startsWith(folder) &&
        !apart.some((other) => file.startsWith(other)),
    );
  });
}
