export interface Merged {
  text: string;
  /** False when `text` holds conflict markers. */
  clean: boolean;
}
