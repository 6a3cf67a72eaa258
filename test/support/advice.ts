import assert from 'node:assert/strict';

/** Runs, as printed, every command that a message quotes and that starts with these words. */
export function follow(tree, message, start) {
  const commands = [...message.matchAll(/"([^"]+)"/g)].map(([, line]) => line).filter((line) => line.startsWith(start));
  assert.notEqual(commands.length, 0, message);
  for (const [program, ...args] of commands.map((line) => line.replaceAll("'", '').split(' '))) {
    if (program === 'git') tree.git(...args);
    else {
      const { code, stderr } = tree.remit(args);
      assert.equal(code, 0, stderr);
    }
  }
}
