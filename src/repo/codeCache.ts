import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

/**
 * Loads a CommonJS bundle with V8's compiled form of it, which saves a short run a third of its time. Node 20 has no
 * such cache of its own. It is kept beside the bundle, where it is as trustworthy as the bundle is; a folder that may
 * not be written simply has none.
 */
export async function loadCompiled(bundle: string): Promise<unknown> {
  const source = `(function (module, require, __dirname) {${fs.readFileSync(bundle, 'utf8')}\n})`;
  // V8 rejects a cache from another V8, but knows the source only by its length.
  const file = `${bundle}.${process.versions.v8}-${process.arch}-${fs.statSync(bundle).mtimeMs}.cache`;
  const cachedData = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
  const script = new Script(source, { filename: bundle, cachedData });
  if (script.cachedDataRejected !== false) await writeCache(file, source).catch(() => undefined);

  const module = { exports: {} };
  (script.runInThisContext() as (...wrapped: unknown[]) => void)(module, require, path.dirname(bundle));
  return module.exports;
}

/** Compiles every function at once, since the next call may take another path than this one. */
async function writeCache(file: string, source: string): Promise<void> {
  const temporary = `${file}.${process.pid}`;
  fs.accessSync(path.dirname(file), fs.constants.W_OK);
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: temporary });
  setFlagsFromString('--lazy');
  try {
    fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
