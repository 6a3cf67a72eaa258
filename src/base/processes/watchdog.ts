// A process of its own, started beside a command. Its input closes when Remit dies, however it was killed. It then ends
// the command's tree, and whatever is left in its group.
import { killTree, seeOut, signalTree } from './processTree';

const pid = Number(process.argv[2]);
process.stdin.resume().on('close', () => {
  void seeOut(signalTree(pid, 'SIGTERM')).then(() => process.platform === 'win32' || killTree({ pid }));
});
