import fs from 'node:fs';
import path from 'node:path';

/** Writes the licence of every library that esbuild's `metafile` shows in the bundles. Throws if one has none. */
export function writeNotices(metafile, root) {
  const outdir = path.join(root, 'dist');
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const libraries = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...new Set([...libraries].map((library) => noticeOf(path.resolve(root, library))))].sort();
  const text = ['Remit includes the following libraries.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
  fs.mkdirSync(outdir, { recursive: true });
  fs.writeFileSync(path.join(outdir, 'THIRD-PARTY-NOTICES.txt'), `${text}\n`);
}

function noticeOf(library) {
  const read = (file) => fs.readFileSync(path.join(library, file), 'utf8').trim();
  const { name, version } = JSON.parse(read('package.json'));
  const files = fs.readdirSync(library).filter((file) => /^(licen[cs]e|copying|notice)\b/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  return [`${name} ${version}`, ...files.map(read)].join('\n\n');
}
