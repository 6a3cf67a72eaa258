// Writes what Remit has made of a weave to the working file, while others may be writing it too.
import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { bestEffort, ifPresent, setExecutable, statOf, TEMPORARY_SUFFIX } from '../../base/files/files';
import { removeEmptyFolders } from '../../base/git/checkout';
import { oneLine } from '../../base/text/text';
import type { Journal } from '../../core/sessions/store/journal';
import { beginEdit, type EditCall, endEdit } from './record';
import { modeOf, sameTokens, tidy } from './rules/tokens';
import { onDisk, type Weave } from './rules/weave';
import { diskSignature, statFile } from './store/disk';
import { look } from './store/look';
import { type FileWork, readWork } from './work';

export interface PlannedWeave {
  weave: Weave;
  call: Pick<EditCall, 'undo' | 'restore'>;
}

const MOST_ROUNDS = 8;

type Plan = (file: FileWork) => PlannedWeave | undefined;

/** Gives the paths that it changed. `plan` is asked again for a file that has changed since it was read. */
export async function rewriteFiles(journal: Journal, files: readonly FileWork[], plan: Plan): Promise<string[]> {
  // Files go first, since one may stand where another needs a folder.
  const stays = new Map(files.map((file) => [file, Number(onDisk(plan(file)?.weave ?? file.weave).length > 0)]));
  const changed: string[] = [];
  for (const file of files.toSorted((a, b) => (stays.get(a) ?? 0) - (stays.get(b) ?? 0)))
    if (await rewriteFile(journal, file, plan)) changed.push(file.path);
  return changed.sort();
}

async function rewriteFile(journal: Journal, read: FileWork, plan: Plan): Promise<boolean> {
  let file: FileWork | undefined = read;
  for (let round = 1; file && round <= MOST_ROUNDS; round++) {
    const planned = plan(file);
    const tokens = tidy(onDisk(planned?.weave ?? file.weave));
    if (!planned || sameTokens(tokens, onDisk(file.weave))) return false;
    const bytes = await file.form.toDisk(tokens);
    const call: EditCall = { ...planned.call, how: 'git', session: null, id: `${process.pid} ${Date.now()}` };
    // The copy comes first: where it cannot be kept, nothing is changed.
    const [kept] = look(journal, [file.path]);
    if (kept?.signature === file.signature) {
      beginEdit(journal, [file.path], call);
      const isWritten = replaceIfUnchanged(journal, file, bytes, tokens);
      endEdit(journal, [file.path], call);
      if (isWritten) return true;
    }
    [file] = (await readWork(journal, [read.path], { whole: planned.call.restore !== undefined })).files;
  }
  throw new RemitError(
    'refused',
    'changed_meanwhile',
    oneLine(`${read.path} keeps changing, so Remit left it alone. Run this again.`),
  );
}

function replaceIfUnchanged(
  { location }: Journal,
  file: FileWork,
  bytes: Buffer | undefined,
  tokens: readonly string[],
): boolean {
  const absolute = path.join(location.root, file.path);
  const [draft, former] = ['new', 'old'].map((name) =>
    path.join(path.dirname(absolute), `.${process.pid}-${name}${TEMPORARY_SUFFIX}`),
  ) as [string, string];
  const stats = statFile(location, file.path);
  const mode = modeOf(tokens);
  try {
    if (bytes) fs.mkdirSync(path.dirname(absolute), { recursive: true });
    if (bytes && mode === 'link') fs.symlinkSync(bytes, draft);
    else if (bytes) {
      fs.writeFileSync(draft, bytes, { mode: stats?.isFile() ? stats.mode : undefined });
      if (!stats?.isFile() || mode !== modeOf(onDisk(file.weave))) setExecutable(draft, mode === 'executable');
    }
    if (diskSignature(statFile(location, file.path)) !== file.signature) return false;
    // A second name for the old content shows a write that slips in between the look and the replacement.
    if (stats?.isFile()) bestEffort(() => fs.linkSync(absolute, former));
    if (bytes) fs.renameSync(draft, absolute);
    else fs.rmSync(absolute, { force: true });
    const old = statOf(former);
    if (!old || (old.size === stats?.size && old.mtimeMs === stats.mtimeMs)) return true;
    fs.renameSync(former, absolute);
    return false;
  } finally {
    for (const temporary of [draft, former]) ifPresent(() => fs.unlinkSync(temporary));
    if (!bytes) removeEmptyFolders(location, file.path);
  }
}
