import type { Workbench } from './workbench';

/** One area of a window. */
export class Part {
  constructor(protected readonly window: Workbench) {}

  protected get page() {
    return this.window.page;
  }
}
