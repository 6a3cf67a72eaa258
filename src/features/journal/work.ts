// Reads the weaves of a worktree's files.
import { bestEffort } from '../../base/files/files';
import { conversionsOf } from '../../base/git/attributes';
import { readBlobs } from '../../base/git/blobs';
import { gitSetting } from '../../base/git/config';
import { headChanges } from '../../base/git/headLog';
import { resolveCommit } from '../../base/git/history';
import { readStatus, type WorktreeStatus } from '../../base/git/status';
import { emptyTree, entriesAt, MODES, type TreeEntry } from '../../base/git/trees';
import { foldersAbove } from '../../base/paths/folders';
import { timeSlicer } from '../../base/processes/slices';
import type { Journal } from '../../core/sessions/store/journal';
import { entriesOf, type Entry, type VersionEntry, versionsIn } from './rules/entries';
import { type History, type ReadVersion, replay } from './rules/replay';
import type { Weave } from './rules/weave';
import { readDiskFile } from './store/disk';
import { FileForm, fileModeOf } from './store/form';
import { hasLog, readCopy, readFileLog } from './store/logs';
import { noteMoves } from './store/look';

export interface FileWork {
  path: string;
  weave: Weave;
  form: FileForm;
  entries: readonly Entry[];
  /** The last version that the journal has. */
  at: number;
  /** Of the working file, as it was read. */
  signature: string;
}

export interface Work {
  /** A commit, or the empty tree before the first. */
  head: string;
  files: FileWork[];
}

/** The uncommitted files that the journal knows, and the paths of the rest. `within` are files or folders. */
export async function readDirtyWork(
  journal: Journal,
  within: readonly string[] = [],
): Promise<Work & { unseen: string[] }> {
  const { head, dirty } = await readMoves(journal);
  const paths = dirty
    .map(({ path }) => path)
    .filter(isIn(within))
    .sort();
  const known = new Set(paths.filter((path) => hasLog(journal, path)));
  return { ...(await readWork(journal, [...known], { head })), unseen: paths.filter((path) => !known.has(path)) };
}

/** Git's status. Only a look at both of its names tells that a file was moved from a terminal, so this takes that look. */
export async function readMoves(journal: Journal): Promise<WorktreeStatus> {
  const status = await readStatus(journal.location);
  bestEffort(() => noteMoves(journal, status));
  return status;
}

/** Tells whether a path is one of these, or beneath one. With none, every path is. */
export function isIn(within: readonly string[] = []): (path: string) => boolean {
  const named = new Set(within);
  if (named.size === 0 || named.has('')) return () => true;
  return (path) => named.has(path) || foldersAbove(path).some((folder) => named.has(folder));
}

/** With `whole`, the weaves also hold what was lost before the file was last clean. */
export async function readWork(
  journal: Journal,
  paths: readonly string[],
  options: { head?: string; whole?: boolean } = {},
): Promise<Work> {
  const { location } = journal;
  const head = options.head ?? (await resolveCommit(location, 'HEAD')) ?? (await emptyTree(location));
  if (paths.length === 0) return { head, files: [] };
  const pause = timeSlicer();
  const logs = new Map<string, Entry[]>();
  for (const path of paths) {
    await pause();
    logs.set(path, readFileLog(journal, path));
  }
  for (const entries of logs.values())
    for (const { movedFrom } of entriesOf(entries, 'version'))
      if (movedFrom && !logs.has(movedFrom.path)) logs.set(movedFrom.path, readFileLog(journal, movedFrom.path));
  const windows = new Map([...logs].map(([path, entries]) => [path, windowOf(entries, options.whole === true)]));
  const since = [...windows.values()].reduce(
    (earliest, [first]) => Math.min(earliest, first?.at ?? earliest),
    Date.now(),
  );

  const all = [...logs.keys()];
  const [committed, changes, conversions] = await Promise.all([
    entriesAt(location, head, all),
    headChanges(location, head, since, new Set(all)),
    conversionsOf(location, all),
  ]);
  const names = [
    ...[...committed.values(), ...[...changes.values()].flat().flatMap(({ before, after }) => [before, after])].map(
      ({ oid }) => oid,
    ),
    ...[...windows.values()].flat().flatMap((version) => blobName(version) ?? []),
  ];
  const distinct = [...new Set(names)];
  const blobs = new Map((await readBlobs(location, distinct)).map((blob, index) => [distinct[index], blob]));
  const hasModes = gitSetting(location, 'core.fileMode', 'bool') !== 'false';

  const read = new Map<string, Omit<FileWork, 'weave'> & { history: History }>();
  for (const [path, entries] of logs) {
    await pause();
    const inHead = committed.get(path);
    if (inHead?.mode === MODES.submodule) continue;
    const headMode = inHead ? fileModeOf(inHead) : 'file';
    const asked = conversions.get(path) ?? 'none';
    const conversion = asked !== 'auto' ? asked : blobs.get(inHead?.oid)?.includes('\r\n') ? 'none' : 'text';
    const form = new FileForm(location, path, conversion, hasModes ? undefined : headMode);
    const tokensOf = (entry: TreeEntry | undefined) =>
      entry ? form.ofStored(blobs.get(entry.oid), fileModeOf(entry)) : [];

    let versions: ReadVersion[] = [];
    for (const version of windows.get(path) ?? []) {
      const bytes = readCopy(journal, version);
      const name = blobName(version);
      // What came before a copy that is gone cannot be followed up to the present.
      if (version.copy !== undefined && !bytes) versions = [];
      else if (name !== undefined) versions.push({ ...version, tokens: form.ofStored(blobs.get(name), headMode) });
      else versions.push({ ...version, tokens: await form.ofDisk({ signature: '', ...version, bytes }) });
    }
    const at = versions.at(-1)?.at ?? 0;
    const disk = readDiskFile(location, path);
    versions.push({ kind: 'version', path, at: Math.max(disk.at, at + 1), tokens: await form.ofDisk(disk) });

    const later = (changes.get(path) ?? []).filter(({ from }) => from + 1000 > (versions[0]?.at ?? 0));
    const heads = later.map(({ from, after }) => ({ from, blob: after.oid, tokens: tokensOf(after) }));
    const history = { entries, versions, base: tokensOf(later[0]?.before ?? inHead), heads };
    read.set(path, { path, form, entries, at, signature: disk.signature, history });
  }
  const files: FileWork[] = [];
  for (const path of paths) {
    await pause();
    const { history, ...file } = read.get(path) ?? {};
    if (history && 'path' in file) files.push({ ...file, weave: replay(history, (other) => read.get(other)?.history) });
  }
  return { head, files };
}

const blobName = ({ commit, path }: VersionEntry) => (commit === undefined ? undefined : `${commit}:${path}`);

/** How far back to look for the writers of lines that came back, as from a stash. */
const MOST_LOOKED_BACK = 100;

/** The versions since the file was last clean. A change by nobody known may have brought earlier lines back. */
function windowOf(entries: readonly Entry[], whole: boolean): VersionEntry[] {
  const versions = versionsIn(entries);
  const clean = whole
    ? 0
    : Math.max(
        0,
        versions.findLastIndex(({ commit }) => commit !== undefined),
      );
  return versions.slice(Math.max(0, clean - MOST_LOOKED_BACK));
}
