import path from 'node:path';
import { CACHE, condaManager, installFromCondaForge } from './conda.mjs';
import { findProgram } from './project.mjs';

const FOLDER = path.join(CACHE, 'git');
// The first git with reftable. An older one would skip those tests, and prove nothing that the system's does not.
const SPEC = 'git>=2.45';

/** The path of a current git, installed if need be. Throws, saying how to get one, where there is none to be had. */
export function currentGit() {
  const chosen = process.env.REMIT_TEST_GIT;
  if (chosen === 'none') throw new Error('REMIT_TEST_GIT is "none". Unset it to use a current git.');
  if (!chosen) return cachedGit() ?? installGit();
  const git = findProgram([path.resolve(process.env.INIT_CWD ?? '.', chosen)]);
  if (git && path.parse(git).name === 'git') return git;
  throw new Error(`REMIT_TEST_GIT is "${chosen}". Unset it, or give the path of a program named git.`);
}

const cachedGit = () => findProgram(['bin/git', 'Library/bin/git.exe'].map((file) => path.join(FOLDER, file)));

function installGit() {
  const manager = condaManager();
  if (!manager)
    throw new Error('Name one in REMIT_TEST_GIT, or put micromamba, mamba or conda on PATH to have it installed.');
  console.log(`Installing git from conda-forge into ${FOLDER} with ${manager}.`);
  installFromCondaForge(manager, SPEC, FOLDER);
  const git = cachedGit();
  if (!git) throw new Error(`The package in ${FOLDER} has an unknown layout. Name a git in REMIT_TEST_GIT.`);
  return git;
}
