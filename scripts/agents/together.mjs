import assert from 'node:assert/strict';

export const SHARED = 'notes.txt';

/** Each agent writes a file of its own with its edit tool, and a line of the one file that they all change. */
export const scriptFor = (agent, tree) => ({
  main: [
    agent.write(tree.file(`${agent.name}.txt`), `Written by ${agent.name}.\n`),
    agent.shell(`echo line-of-${agent.name} >> ${SHARED}`),
  ],
});

/** Commits each agent's session, and finds in each commit its work and no other's. */
export function commitApart(agents, tree) {
  const { sessions } = JSON.parse(tree.run('remit', 'status', '--json'));
  assert.deepEqual(sessions.map(({ agent }) => agent).sort(), agents.map(({ name }) => name).sort());
  for (const { name, agent, title } of sessions) {
    assert.match(title, /^Follow the script/);
    tree.run('remit', 'commit', '--session', name, '-m', name);
    const added = tree.run('git', 'show', '--format=').match(/(?<=^[+-])\w.*/gm);
    assert.deepEqual(added.sort(), [`Written by ${agent}.`, `line-of-${agent}`]);
  }
  assert.equal(tree.run('git', 'status', '--porcelain'), '');
}
