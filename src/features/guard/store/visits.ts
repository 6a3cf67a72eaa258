// The worktrees in which each conversation has a session. Only an install for the user has a place for that.
import fs from 'node:fs';
import path from 'node:path';
import type { AgentId } from '../../../agents/agentEvents';
import { listFolder, readText, replaceFile, statOf } from '../../../base/files/files';
import { shortHash } from '../../../base/text/text';
import { idName } from '../../../core/callers/store/bindings';
import { userFolder } from '../../setup/store/userFolder';

const KEPT_MS = 86_400_000;

const folderOf = (session: string) => path.join(userFolder(), 'visits', idName(session));

export function noteVisit({ session }: AgentId, root: string): void {
  const file = path.join(folderOf(session), shortHash(root));
  if (statOf(file) || !statOf(userFolder())) return;
  replaceFile(file, root);
  const visits = path.dirname(folderOf(session));
  for (const folder of listFolder(visits).map((name) => path.join(visits, name)))
    if (Date.now() - (statOf(folder)?.mtimeMs ?? Infinity) > KEPT_MS)
      fs.rmSync(folder, { recursive: true, force: true });
}

export const readVisits = ({ session }: AgentId): string[] =>
  listFolder(folderOf(session)).flatMap((name) => readText(path.join(folderOf(session), name)) ?? []);
