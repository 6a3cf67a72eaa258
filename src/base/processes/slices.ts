import { setImmediate } from 'node:timers/promises';

const LONGEST_TASK_MS = 10;

/** Gives a function to await inside a long loop. It yields to the event loop now and then, and rejects once `signal` is aborted. */
export function timeSlicer(signal?: AbortSignal): () => Promise<void> {
  let yieldAt = 0;
  return async () => {
    if (performance.now() < yieldAt) return;
    await setImmediate(undefined, { signal });
    yieldAt = performance.now() + LONGEST_TASK_MS;
  };
}
