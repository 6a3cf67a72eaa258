// Preloaded into `remit`: once it has decided on a ledger event, it makes a file and waits until that is removed.
const fs = process.getBuiltinModule('node:fs');

const file = process.env.REMIT_TEST_PAUSE_FILE;
const { linkSync } = fs;

fs.linkSync = (from, to) => {
  if (/ledger.\d+\.json$/.test(to)) {
    fs.writeFileSync(file, '');
    while (fs.existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  linkSync(from, to);
};
