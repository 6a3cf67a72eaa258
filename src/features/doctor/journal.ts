import fs from 'node:fs';
import { toRemitError } from '../../base/errors';
import { replaceFile, statOf } from '../../base/files/files';
import type { Location } from '../../base/git/location';
import { some } from '../../base/text/text';
import { findJournal, journalDir } from '../../core/sessions/store/journal';
import { damagedParts } from '../journal/store/damage';
import type { Fault } from './doctor';

/** The journal never stops an edit, so nothing else tells that it has stopped recording. */
export function* examineJournal(location: Location): Generator<Fault> {
  const dir = journalDir(location.localDir);
  const journal = findJournal(location) ?? (statOf(dir)?.isFile() ? { location, dir } : undefined);
  if (!journal) return;
  try {
    const probe = `${journal.dir}/.probe`;
    replaceFile(probe, 'probe');
    fs.rmSync(probe);
  } catch (error) {
    yield {
      code: 'journal_stopped',
      message: `The journal records no edits, so their writers are unknown. ${statOf(dir)?.isFile() ? `Delete ${dir}, which should be a folder.` : toRemitError(error).message}`,
    };
  }
  const damaged = damagedParts(journal);
  if (damaged.length === 0) return;
  const paths = [...new Set(damaged.flatMap(({ path }) => path ?? []))];
  yield {
    code: 'journal_damaged',
    message: `The journal is damaged${paths.length > 0 ? ` for ${some(paths)}` : ''}, so some lines may have lost their writers.`,
    mend() {
      for (const part of damaged) part.mend();
      return 'What could be read is kept. "remit assign" gives such lines a writer again.';
    },
  };
}
