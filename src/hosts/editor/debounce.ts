/** Calls back once things have been quiet for `quietMs`, and no later than `longestMs` after the first request. */
export class Debouncer {
  private timer: NodeJS.Timeout | undefined;
  private due = Infinity;

  constructor(
    private readonly callback: () => void,
    private readonly quietMs: number,
    private readonly longestMs = Infinity,
  ) {}

  request(): void {
    clearTimeout(this.timer);
    this.due = Math.min(this.due, Date.now() + this.longestMs);
    this.timer = setTimeout(
      () => {
        this.due = Infinity;
        this.callback();
      },
      Math.min(this.quietMs, this.due - Date.now()),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
