import fs from 'node:fs';
import path from 'node:path';
import { AGENTS } from '../../../agents/list';
import { statOf } from '../../../base/files/files';
import { listWithGit } from '../../../base/git/listing';
import type { Location } from '../../../base/git/location';

const DEPTH_WITHOUT_GIT = 4;

/** The files that tell what kind of project this is, and agents' folders, which git is often told to ignore. */
export async function surveyFiles(location: Location): Promise<string[]> {
  const { root, kind } = location;
  const files = kind === 'plain' ? filesIn(root, '', DEPTH_WITHOUT_GIT) : await listWithGit(location);
  return [...files, ...AGENTS.map((agent) => `.${agent}/`).filter((folder) => statOf(path.join(root, folder)))];
}

function filesIn(root: string, folder: string, depth: number): string[] {
  return fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return folder + entry.name;
    const searched = depth > 1 && !['node_modules', '.venv', '.git', '.remit'].includes(entry.name);
    return searched ? filesIn(root, `${folder}${entry.name}/`, depth - 1) : [];
  });
}
