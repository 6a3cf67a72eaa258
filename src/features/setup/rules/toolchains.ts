import { parse } from 'jsonc-parser';
import { LOCK_FILES } from '../../../core/contracts/rules/lockFiles';
import type { ProjectFiles } from './projectFiles';
import { packageScripts, recipes } from './readScripts';
import { chooseChecks } from './scripts';

export interface Toolchain {
  name: string;
  checks: Record<string, string>;
  setup?: string;
  wrapsOthers?: true;
}

/** The build tools that the root of a repository shows, with their usual commands. */
export function findToolchains(repository: ProjectFiles): Toolchain[] {
  const { files, has, text } = repository;
  const gradle = has('build.gradle') || has('build.gradle.kts');
  const candidates: (Toolchain | false)[] = [
    has('package.json') && node(repository),
    (has('deno.json') || has('deno.jsonc')) && { name: 'deno', checks: { test: 'deno test', lint: 'deno lint' } },
    has('Cargo.toml') && { name: 'cargo', checks: { test: 'cargo test --workspace' } },
    has('go.mod') && { name: 'go', checks: { test: 'go test ./...', lint: 'go vet ./...' } },
    ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile', 'pytest.ini'].some(has) &&
      python(repository),
    has('Gemfile') && {
      name: 'ruby',
      setup: 'bundle install',
      checks: when({
        test: has('.rspec') ? 'bundle exec rspec' : has('Rakefile') && 'bundle exec rake test',
        lint: has('.rubocop.yml') && 'bundle exec rubocop',
      }),
    },
    has('composer.json') && {
      name: 'php',
      setup: 'composer install',
      checks: when({ test: (has('phpunit.xml') || has('phpunit.xml.dist')) && 'composer exec phpunit' }),
    },
    has('mix.exs') && { name: 'mix', setup: 'mix deps.get', checks: { test: 'mix test' } },
    has('pom.xml') && { name: 'maven', checks: { test: `${has('mvnw') ? './mvnw' : 'mvn'} -B test` } },
    gradle && { name: 'gradle', checks: { test: `${has('gradlew') ? './gradlew' : 'gradle'} test` } },
    files.some((file) => /^[^/]+\.(slnx?|[cf]sproj)$/.test(file)) && {
      name: 'dotnet',
      checks: { test: 'dotnet test' },
    },
    has('Package.swift') && { name: 'swift', checks: { test: 'swift test' } },
    runner('make', ['Makefile', 'makefile', 'GNUmakefile'].map(text)),
    runner('just', ['justfile', 'Justfile'].map(text)),
  ];
  return candidates.filter((candidate) => candidate !== false);
}

function node(repository: ProjectFiles): Toolchain {
  const { has, text } = repository;
  const manifest = (parse(text('package.json')) ?? {}) as Partial<Record<string, Record<string, unknown> | null>>;
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text('package.json'))?.[1];
  const locked = [...LOCK_FILES]
    .find(([file, { regenerate }]) => has(file) && /^(npm|pnpm|yarn|bun) /.test(regenerate))?.[1]
    .regenerate.split(' ')[0];
  const name = declared ?? locked ?? 'npm';
  const checks = chooseChecks(packageScripts(repository)).map(
    (script) =>
      [
        script.replaceAll(':', '-'),
        script === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${script}`,
      ] as const,
  );
  const frozen =
    name === 'npm'
      ? 'npm ci'
      : `${name} install ${name === 'yarn' && has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`;
  const unlocked = name === 'npm' ? 'npm install --no-package-lock' : `${name} install`;
  const needsPackages = Boolean(manifest.dependencies ?? manifest.devDependencies ?? manifest.workspaces);
  return { name, checks: Object.fromEntries(checks), setup: locked ? frozen : needsPackages ? unlocked : undefined };
}

function python({ files, has, text }: ProjectFiles): Toolchain {
  const managers = [
    { lock: 'uv.lock', run: 'uv run ', setup: 'uv sync' },
    { lock: 'poetry.lock', run: 'poetry run ', setup: 'poetry install' },
    { lock: 'pdm.lock', run: 'pdm run ', setup: 'pdm install' },
    { lock: 'Pipfile.lock', run: 'pipenv run ', setup: 'pipenv sync --dev' },
  ];
  const { run = '', setup } = managers.find(({ lock }) => has(lock)) ?? {};
  const project = text('pyproject.toml');
  const hasTests = files.some((file) => /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/.test(file));
  // A path on the command line would overrule the files that the project lists.
  const listsFiles = /^\[(tool\.)?mypy\](\r?\n(?!\[).*)*\r?\nfiles *=/m.test(`${project}\n${text('mypy.ini')}`);
  const checks = when({
    test: hasTests && run + (has('manage.py') && !project.includes('pytest') ? 'python manage.py test' : 'pytest'),
    lint: (project.includes('[tool.ruff') || has('ruff.toml') || has('.ruff.toml')) && `${run}ruff check`,
    typecheck: (project.includes('[tool.mypy') || has('mypy.ini')) && `${run}mypy${listsFiles ? '' : ' .'}`,
  });
  return { name: 'python', checks, setup };
}

function runner(name: string, texts: string[]): Toolchain {
  // A Makefile's "test-x" and "check-x" are mostly steps of other targets.
  const targets = chooseChecks(recipes(texts.join('\n')), { parts: false });
  return {
    name,
    checks: Object.fromEntries(targets.map((target) => [target, `${name} ${target}`])),
    wrapsOthers: true,
  };
}

function when(checks: Record<string, string | false>): Record<string, string> {
  return Object.fromEntries(Object.entries(checks).filter((entry): entry is [string, string] => entry[1] !== false));
}
