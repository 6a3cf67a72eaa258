/** Runs one piece of work at a time. At most one run waits, and a result is never older than its request. */
export class Throttler<T = void> {
  private running: Promise<unknown> = Promise.resolve();
  private queued: Promise<T> | undefined;

  constructor(private readonly work: () => Promise<T>) {}

  request(): Promise<T> {
    if (this.queued) return this.queued;
    this.queued = this.running.then(() => {
      this.queued = undefined;
      return this.work();
    });
    this.running = this.queued.catch(() => undefined);
    return this.queued;
  }
}
