import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findProgram, run } from './project.mjs';

/** Where the programs that the tests need are installed. */
export const CACHE = path.resolve(process.env.REMIT_TEST_CACHE || path.join(os.homedir(), '.cache', 'remit'));

export const condaManager = () => findProgram(['micromamba', 'mamba', 'conda']);

/** Installs a package from conda-forge into a folder of its own. A failure leaves no folder. */
export function installFromCondaForge(manager, spec, folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  try {
    run(manager, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', spec]);
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}
