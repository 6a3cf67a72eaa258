import fs from 'node:fs';
import { listFolder, readText, replaceFile } from '../../../base/files/files';
import { type Journal, parseRecord } from '../../../core/sessions/store/journal';
import { allFolders, readLogIn } from './logs';

export interface Damage {
  /** The working file that it is about, if that can be told. */
  path?: string;
  mend(): void;
}

export function damagedParts(journal: Journal): Damage[] {
  const records = ['seen', 'sessions'].flatMap((folder) =>
    listFolder(`${journal.dir}/${folder}`).flatMap((name) =>
      name.startsWith('.') ? [] : `${journal.dir}/${folder}/${name}`,
    ),
  );
  const logs = allFolders(journal).flatMap((folder): Damage[] => {
    const { entries, path, damaged } = readLogIn(folder);
    const mend = () => replaceFile(`${folder}/log`, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    return damaged > 0 ? [{ path, mend }] : [];
  });
  const unreadable = records.filter((file) => !parseRecord(readText(file) ?? '{}'));
  return [...logs, ...unreadable.map((file) => ({ mend: () => fs.rmSync(file, { force: true }) }))];
}
