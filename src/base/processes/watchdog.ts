// A process of its own, started beside a held command. Its input closes when the holder dies, however it was killed.
// It then ends the command's tree, and the hold lasts until it has done so.
import { seeOut, signalTree } from './processTree';

process.stdin.resume().on('close', () => void seeOut(signalTree(Number(process.argv[2]), 'SIGTERM')));
