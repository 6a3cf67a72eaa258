// Preflights a task twenty times, each on a snapshot that was just read, and prints the times and the last outcome.
import { locate, readSnapshot } from '../../src/core/snapshot';
import { preflightTask } from '../../src/features/claims/preflight';

async function main(root: string, task: string): Promise<void> {
  const times: number[] = [];
  let outcome;
  while (times.length < 20) {
    const snapshot = await readSnapshot(locate(root));
    const start = performance.now();
    outcome = preflightTask(snapshot, task);
    times.push(performance.now() - start);
  }
  console.log(JSON.stringify({ times, status: outcome.status, overlaps: outcome.overlaps.length }));
}

void main(process.argv[2], process.argv[3]);
