// A folder with all that is in it, git's files too, as one JSON value that holds no path of the machine.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, folderAt, tempDir } from '../repos';

export const FIXTURES = path.resolve(__dirname, '../../fixtures/release1');

export const fixture = (name: string) => JSON.parse(fs.readFileSync(path.join(FIXTURES, `${name}.json`), 'utf8'));

const places = (root: string) => Object.entries({ '{{ROOT}}': root, '{{CLI}}': CLI, '{{NODE}}': process.execPath });

/** Text stays readable; anything else is kept as `{base64}`. */
export function packed(root: string) {
  const files = fs
    .readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => fs.statSync(path.join(root, file)).isFile() && !file.endsWith('.sample'));
  const contentOf = (bytes: Buffer) =>
    isUtf8(bytes)
      ? places(root).reduce((text, [mark, place]) => text.replaceAll(place, mark), bytes.toString())
      : { base64: bytes.toString('base64') };
  return Object.fromEntries(files.sort().map((file) => [file, contentOf(fs.readFileSync(path.join(root, file)))]));
}

/** Every file is as new, so heartbeats, marks and holds, which go by their file's time, are live. */
export function unpacked(name: string) {
  const home = folderAt(tempDir());
  for (const [file, stored] of Object.entries(fixture(name))) {
    const content =
      typeof stored === 'string'
        ? places(home.root).reduce((text, [mark, place]) => text.replaceAll(mark, place), stored)
        : Buffer.from(stored.base64, 'base64');
    home.write({ [file]: content });
    if (content.includes('#!/bin/sh')) fs.chmodSync(home.path(file), 0o755);
  }
  return (folder: string) => folderAt(home.path(folder));
}
