// One session that edits, commits and undoes until it has had its turns. It notes each line that it has written.
import fs from 'node:fs';
import path from 'node:path';
import { commitSession } from '../../../src/features/journal/commit';
import { restoreWork } from '../../../src/features/journal/restore';
import { undoSession } from '../../../src/features/journal/undo';
import { dice } from '../seeded';
import { asPerson, conversation } from '../sessions';

const [root, name, seed, turns, ...files] = process.argv.slice(2);
const repo = { root, path: (file) => path.join(root, file) };
const agent = conversation(repo, `conversation-${name}`);
const roll = dice(Number(seed));

const EXPECTED = /^(nothing_to_|unsure|depends_on|changed_meanwhile|head_moved)/;
const attempt = async (action, options = {}) =>
  action(await asPerson(repo), { session: name, ...options }).catch((error) => {
    if (!EXPECTED.test(error.code)) throw error;
  });

async function edit(turn) {
  const [file, line] = [files[roll(files.length)], `${name}:${seed}${turn}`];
  const call =
    roll(4) === 0
      ? ['Bash', { command: `echo ${line} >> ${file}` }]
      : ['Edit', { file_path: repo.path(file), old_string: '', new_string: line }];
  const end = await agent.begin(...call);
  fs.appendFileSync(repo.path(file), `${line}\n`);
  fs.appendFileSync(repo.path('.git/written'), `${line}\n`);
  await end();
}

async function main() {
  for (let turn = 0; turn < Number(turns); turn++) {
    process.send(turn);
    const move = roll(10);
    if (move === 0) await attempt(commitSession, { message: name });
    else if (move > 3) await edit(turn);
    else if (await attempt(undoSession)) await attempt(restoreWork);
  }
  process.disconnect();
}

void main();
