// Preloaded into `remit`: kills the process before its Nth write, counted from the start of a landing.
const childProcess = process.getBuiltinModule('node:child_process');
const fs = process.getBuiltinModule('node:fs');

let left = Number(process.env.REMIT_TEST_KILL_AT);

function countCalls(owner, name, isStep = () => true) {
  const real = owner[name];
  owner[name] = (...args) => {
    if (isStep(...args) && fs.existsSync('.git/remit/gate/landing.json') && --left === 0)
      process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}

countCalls(childProcess, 'spawn', (_, args) => ['reset', 'checkout-index', 'update-ref'].includes(args[0]));
countCalls(fs, 'renameSync');
countCalls(fs, 'linkSync');
countCalls(fs, 'rmSync', (file) => file.endsWith('landing.json'));
