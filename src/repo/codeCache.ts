import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

/** The first runs each add the functions that they compiled. Compiling all at once would double the time to load them. */
const LEARNING_RUNS = 24;

/**
 * Hands `use` the exports of a CommonJS bundle, loaded with V8's compiled form of it; Node 20 has no such cache of its
 * own. It is kept beside the bundle, where it is as trustworthy as the bundle. A folder that may not be written has none.
 */
export async function withCompiled(bundle: string, use: (exports: unknown) => Promise<void>): Promise<void> {
  // V8 rejects a cache from another V8, but knows the source only by its length.
  const file = `${bundle}.${process.versions.v8}-${process.arch}-${fs.statSync(bundle).mtimeMs}.cache`;
  const cache = readCache(file);
  const source = `(function (module, require, __dirname) {${fs.readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData: cache?.subarray(0, -1) });

  const module = { exports: {} };
  (script.runInThisContext() as (...wrapped: unknown[]) => void)(module, require, path.dirname(bundle));
  await use(module.exports);

  // The cache's last byte counts the runs.
  const runs = script.cachedDataRejected ? 0 : (cache?.at(-1) ?? 0);
  if (runs < LEARNING_RUNS) writeCache(file, () => Buffer.concat([script.createCachedData(), Buffer.of(runs + 1)]));
}

function readCache(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(file: string, content: () => Buffer): void {
  const temporary = `${file}.${process.pid}`;
  try {
    fs.accessSync(path.dirname(file), fs.constants.W_OK);
    try {
      fs.writeFileSync(temporary, content(), { flush: true });
      fs.renameSync(temporary, file);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  } catch {
    // The next run is only slower.
  }
}
