// What must hold after every row, however it ends. Each function gives its faults, in words.
import fs from 'node:fs';
import path from 'node:path';
import { markersIn } from './scene';

/** `before` is the target's commit before the gate, if it had one. */
export const oracle = (scene, before) => [...lostContent(scene), ...lostFromTarget(scene, before), ...crashes(scene)];

/** Every marker is in a working file, in an index, reachable from a ref, or in a file whose path Remit printed. */
function lostContent(scene) {
  const { working, internal, gitDirs } = survey(scene.home);
  const missing = new Set(scene.written);
  const found = (text) => markersIn(text).forEach((marker) => missing.delete(marker));
  for (const file of [...working, ...internal.filter((file) => wasPrinted(scene, file))]) {
    found(fs.readFileSync(file, 'utf8'));
  }
  for (const gitDir of gitDirs) if (missing.size > 0) found(reachableText(scene, gitDir));
  return [...missing].map((marker) => `${marker} is unreachable`);
}

/** Sorts what is under `folder` into working files and the files inside git directories, those of submodules too. */
function survey(folder, inGit = false, all = { working: [], internal: [], gitDirs: [] }) {
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  const isGitDir = ['HEAD', 'objects', 'refs'].every((name) => entries.some((entry) => entry.name === name));
  if (isGitDir) all.gitDirs.push(folder);
  for (const entry of entries) {
    const file = path.join(folder, entry.name);
    if (entry.isFile()) all[inGit || isGitDir ? 'internal' : 'working'].push(file);
    else if (entry.isDirectory() && !(isGitDir && entry.name === 'objects')) survey(file, inGit || isGitDir, all);
  }
  return all;
}

const slashed = (text) => text.replaceAll('\\', '/');

const wasPrinted = (scene, file) =>
  scene.calls.some(({ cwd, text }) =>
    [file, path.relative(cwd, file)].some((spelling) => slashed(text).includes(slashed(spelling))),
  );

/** Reflogs do not count: nobody is told of them, and they expire. */
function reachableText(scene, gitDir) {
  const git = (args, input?) => scene.at('.').rawGit(['--git-dir', gitDir, '--work-tree', '.', ...args], input);
  const list = ['rev-list', '--all', '--indexed-objects', '--objects', '--no-object-names', '--missing=allow-any'];
  return git(['cat-file', '--batch'], git(list));
}

/** Lines are compared by file and byte for byte, so one whose line end was rewritten is lost. */
function lostFromTarget(scene, before) {
  if (!before) return [];
  const now = new Set(linesAt(scene, scene.target));
  const removedByTask = (line) => scene.removed.some((change) => isLine(line, change));
  return linesAt(scene, before)
    .filter((line) => !now.has(line) && !removedByTask(line))
    .map((line) => `the target lost ${JSON.stringify(line)}`);
}

/** Every line of a commit, as `file:text`. */
export function linesAt(scene, commit) {
  const found = scene.main.rawGit(['grep', '-z', '--no-color', '--no-recurse-submodules', '-e', '', commit, '--']);
  return found
    .split('\n')
    .filter(Boolean)
    .map((line) => line.slice(commit.length + 1).replace('\0', ':'));
}

export const isLine = (line, { file, marker }) => line.trimEnd() === `${file}:${marker}`;

const crashes = (scene) =>
  scene.calls
    .filter(({ code, json }) => ![0, 1, 2].includes(code) || json?.error?.code === 'unexpected')
    .map(({ command, code, text }) => `${command} broke down with ${code}: ${text.trim()}`);
