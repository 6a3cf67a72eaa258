import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../repos';

/** Copies the logs of the newest extension host, and of Remit in it, to a folder named after `title`, and gives it. */
export function saveLogs(title: string, logs: string) {
  const folder = path.join(PROJECT, '.cache/failures', title.replace(/[^\p{L}\d]+/gu, '-').slice(0, 120));
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  const files = fs.existsSync(logs) ? fs.readdirSync(logs, { recursive: true, encoding: 'utf8' }) : [];
  const wanted = files.filter((file) => /(remit.*|exthost)\.log$/i.test(file));
  for (const file of wanted.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    fs.copyFileSync(path.join(logs, file), path.join(folder, path.basename(file)));
  }
  return folder;
}
