// The files that a package manager writes when it is told to add, remove or update a package by name.
import { LOCK_FILES } from '../../../core/contracts/rules/lockFiles';

/** A file of that name in the folder or one above it, or with `anywhere` in whichever workspace the command chose. */
export interface ProjectFile {
  path: string;
  reach: 'upwards' | 'anywhere';
}

interface Manager {
  verbs: string;
  locks: string;
  /** Its options, besides the common ones, that take a value. */
  valued?: string;
}

const NODE_VERBS = 'add install i uninstall un remove rm update up upgrade';
const MANAGERS = new Map<string, Manager>([
  ['npm', { verbs: `${NODE_VERBS} r`, locks: 'package-lock.json npm-shrinkwrap.json', valued: '-w --workspace' }],
  ['pnpm', { verbs: NODE_VERBS, locks: 'pnpm-lock.yaml', valued: '-F' }],
  ['yarn', { verbs: 'add remove up upgrade', locks: 'yarn.lock' }],
  ['bun', { verbs: `${NODE_VERBS} a`, locks: 'bun.lock bun.lockb', valued: '-F' }],
  ['deno', { verbs: 'add install remove', locks: 'deno.lock' }],
  ['cargo', { verbs: 'add remove rm update', locks: 'Cargo.lock', valued: '-p' }],
  ['go', { verbs: 'get', locks: 'go.sum' }],
  ['uv', { verbs: 'add remove', locks: 'uv.lock' }],
  ['poetry', { verbs: 'add remove update', locks: 'poetry.lock' }],
  ['pdm', { verbs: 'add remove update', locks: 'pdm.lock' }],
  ['pipenv', { verbs: 'install uninstall update upgrade', locks: 'Pipfile.lock' }],
  ['bundle', { verbs: 'add remove update', locks: 'Gemfile.lock' }],
  ['composer', { verbs: 'require remove update', locks: 'composer.lock', valued: '-d' }],
]);

const FOLDER = /^(-C|-d|--(prefix|dir|cwd|directory|project|working-dir|manifest-path))$/;
const VALUED =
  /^(-C|--(prefix|dir|cwd|directory|project|working-dir|manifest-path|filter|package|registry|omit|include|cache|loglevel|reporter|python))$/;
const WORKSPACE = /^(-w|-ws|-F|-p|-r|--(workspaces?|filter|package|recursive))$/;
const ELSEWHERE = /^(-g|--(global|location=global|dry-run|no-save))$/;

/** None for a command that names no package, such as a bare `npm install`. */
export function projectFilesOf(program: string, args: readonly string[]): ProjectFile[] {
  const manager = MANAGERS.get(program);
  if (!manager || args.some((arg) => ELSEWHERE.test(arg))) return [];
  const valued = manager.valued?.split(' ') ?? [];
  const operands: string[] = [];
  let [folder, anywhere] = ['.', false];
  for (let at = 0; at < args.length; at++) {
    const [word = '', attached] = args[at]?.split(/=(.*)/s) ?? [];
    if (!/^[-+]/.test(word)) operands.push(word);
    const value = attached ?? (VALUED.test(word) || valued.includes(word) ? args[++at] : undefined);
    if (value !== undefined && FOLDER.test(word)) folder = value.replace(/Cargo\.toml$/, '.');
    anywhere ||= WORKSPACE.test(word);
  }
  if (operands[0] === 'workspace') anywhere = operands.splice(0, 2).length > 0;
  const [verb = '', named] = operands;
  if (named === undefined || !manager.verbs.split(' ').includes(verb)) return [];
  const files = manager.locks.split(' ').flatMap((lock) => [lock, ...(LOCK_FILES.get(lock)?.manifests ?? [])]);
  // It only reads its settings, such as .npmrc.
  return [...new Set(files)]
    .filter((name) => !name.startsWith('.'))
    .map((name) => ({ path: `${folder}/${name}`, reach: anywhere ? 'anywhere' : 'upwards' }));
}

/** Both paths are from the root. */
export function isProjectFile({ path, reach }: ProjectFile, file: string): boolean {
  const folder = file.slice(0, file.lastIndexOf('/') + 1);
  return `/${path}`.endsWith(`/${file.slice(folder.length)}`) && (reach === 'anywhere' || path.startsWith(folder));
}
