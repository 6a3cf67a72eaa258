// What keeps one task's builds and servers apart from another's.
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { readStored, replaceFile, storedText } from '../../../base/files/files';
import { sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';
import { withHold } from '../../../core/holds/store/holds';
import { readLedger } from '../../../core/ledger/store/read';

/** Below the ports that systems give to outgoing connections. */
const FIRST_PORT = 20_000;
const PORTS_PER_TASK = 10;
const BLOCKS = 1000;

/** The first of ten ports that no other claimed task of this clone gets. It stays the same while the task is claimed. */
export function portOf(location: Location, task: string): Promise<number> {
  const file = path.join(location.stateDir, 'ports.json');
  return withHold(location, 'ports', { command: 'choose a port', task }, async () => {
    const claimed = new Set(readLedger(location.stateDir).claims.map((claim) => claim.task));
    const stored = readStored(file) as { ports?: { task: string; port: number }[] } | undefined;
    const ports = (stored?.ports ?? []).filter((entry) => claimed.has(entry.task));
    const own = ports.find((entry) => entry.task === task);
    if (own) return own.port;

    // Starting from a hash keeps different repositories apart too, as a rule.
    const start = parseInt(sha256(Buffer.from(location.commonDir + task)).slice(0, 8), 16);
    for (let step = 0; step < BLOCKS; step++) {
      const port = FIRST_PORT + ((start + step) % BLOCKS) * PORTS_PER_TASK;
      if (ports.some((entry) => entry.port === port) || (await isInUse(port))) continue;
      replaceFile(file, storedText({ ports: [...ports, { task, port }] }));
      return port;
    }
    throw new RemitError('environment', 'no_free_port', 'No port is left for this task. Release some claims.');
  });
}

async function isInUse(port: number): Promise<boolean> {
  const server = net.createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    await once(server.close(), 'close');
    return false;
  } catch (error) {
    // A sandbox that forbids listening says nothing about the port.
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  }
}
