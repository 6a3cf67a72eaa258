// Places where two tasks collide although their paths do not meet.
import { covers } from '../../../base/paths/match';
import type { PathOptions } from '../../../base/paths/patterns';
import { type Counter, INTEGRATION_FILE, type Terms } from '../../../core/contracts/rules/types';

export interface Domain {
  kind: 'numbered_folder' | 'lock_file' | 'manifest';
  path: string;
  /** The tasks that may write in it. */
  tasks: string[];
  /** How to declare it, after which it keeps no tasks apart. */
  advice: string;
}

export interface DomainFacts extends PathOptions {
  files: readonly string[];
  sharedPatterns: readonly string[];
  counters: readonly Counter[];
}

/** The conflict domains that the integration does not declare. */
export function undeclaredDomains(tasks: readonly Terms[], facts: DomainFacts): Domain[] {
  return [...numberedFolders(tasks, facts), ...dependencyFiles(tasks, facts)];
}

const NUMBERED_NAME = /^(?:[a-z]{1,8}[-_]?)?(?!\d{4}-\d\d-\d\d)\d{3,}[-_]|^V\d+__/i;
const NUMBERED_FOLDER = /^(?:.*?\/)?(?:migrations?|migrate|adrs?|rfcs)\//i;

function numberedFolders(tasks: readonly Terms[], facts: DomainFacts): Domain[] {
  const existing = new Set(facts.files);
  const wanted = tasks.flatMap(({ exclusivePaths }) => exclusivePaths.filter((path) => !path.startsWith('!')));
  const numberedIn = new Map<string, Set<string>>();
  for (const file of [...facts.files, ...wanted]) {
    const named = NUMBERED_FOLDER.exec(file)?.[0];
    const folder = named ?? folderOf(file);
    const name = file.slice(folder.length);
    if (folder === '' || folder.includes('*') || (named === undefined && !NUMBERED_NAME.test(name))) continue;
    numberedIn.set(folder, (numberedIn.get(folder) ?? new Set()).add(name));
  }

  return [...numberedIn].flatMap(([folder, names]) => {
    if (names.size < 2 && !NUMBERED_FOLDER.test(folder)) return [];
    // A name like those that are there stands for the next one.
    const next = folder + ([...names].find((name) => /\d/.test(name)) ?? '0').replace(/\d+/, '99999');
    const declared = [facts.sharedPatterns, ...facts.counters.map(({ scan }) => scan)];
    if (declared.some((patterns) => covers(patterns, next, facts))) return [];
    const mayAdd = ({ exclusivePaths }: Terms) =>
      covers(exclusivePaths, next, facts) ||
      exclusivePaths.some((pattern) => pattern.startsWith(folder) && !existing.has(pattern));
    const advice = `Add a counter that scans it to ${INTEGRATION_FILE}, and take numbers with "remit next".`;
    return { kind: 'numbered_folder', path: folder, tasks: idsOf(tasks, mayAdd), advice };
  });
}

const LOCK_FILE_NAMES = new Map([
  [
    'package.json',
    ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb'],
  ],
  ['Cargo.toml', ['Cargo.lock']],
  ['go.mod', ['go.sum']],
  ['pyproject.toml', ['uv.lock', 'poetry.lock', 'pdm.lock']],
  ['Pipfile', ['Pipfile.lock']],
  ['Gemfile', ['Gemfile.lock']],
  ['composer.json', ['composer.lock']],
  ['mix.exs', ['mix.lock']],
  ['pubspec.yaml', ['pubspec.lock']],
  ['Package.swift', ['Package.resolved']],
  ['build.gradle', ['gradle.lockfile']],
  ['build.gradle.kts', ['gradle.lockfile']],
  ['pom.xml', []],
  ['requirements.txt', []],
]);

/** A change to a manifest rewrites the nearest lock file above it. A manifest at the root is everybody's to change. */
function dependencyFiles(tasks: readonly Terms[], facts: DomainFacts): Domain[] {
  const existing = new Set(facts.files);
  const manifests = facts.files.filter((file) => LOCK_FILE_NAMES.has(nameOf(file)));
  const feeding = new Map<string, string[]>();
  for (const manifest of manifests) {
    const lock = nearestLock(manifest, existing);
    if (lock !== undefined) feeding.set(lock, [...(feeding.get(lock) ?? [lock]), manifest]);
  }
  const writersOf = (files: readonly string[]) =>
    idsOf(tasks, (terms) =>
      files.some(
        (file) => covers(terms.exclusivePaths, file, facts) || covers(terms.requestedSharedWrites, file, facts),
      ),
    );
  const declare = `Add it to sharedArtifacts in ${INTEGRATION_FILE}`;
  const locks = [...feeding].map(([path, files]): Domain => {
    return { kind: 'lock_file', path, tasks: writersOf(files), advice: `${declare}, with a regenerate command.` };
  });
  const atRoot = manifests
    .filter((path) => !path.includes('/'))
    .map((path): Domain => ({ kind: 'manifest', path, tasks: writersOf([path]), advice: `${declare}.` }));
  return [...locks, ...atRoot].filter(({ path }) => !covers(facts.sharedPatterns, path, facts));
}

function nearestLock(manifest: string, existing: ReadonlySet<string>): string | undefined {
  const names = LOCK_FILE_NAMES.get(nameOf(manifest)) ?? [];
  for (let folder = folderOf(manifest); ; folder = folderOf(folder.slice(0, -1))) {
    const name = names.find((candidate) => existing.has(folder + candidate));
    if (name !== undefined) return folder + name;
    if (folder === '') return undefined;
  }
}

const folderOf = (file: string) => file.slice(0, file.lastIndexOf('/') + 1);
const nameOf = (file: string) => file.slice(file.lastIndexOf('/') + 1);
const idsOf = (tasks: readonly Terms[], test: (terms: Terms) => boolean) => tasks.filter(test).map(({ id }) => id);
