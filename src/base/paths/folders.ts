/** The folders that hold a path from the root, the outermost first. */
export const foldersAbove = (file: string): string[] =>
  [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
