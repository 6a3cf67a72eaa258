/** Far above real use, and low enough that a file past them is refused before it costs time or memory. */
export const LIMITS = {
  fileBytes: 1024 * 1024,
  nesting: 32,
  /** Words, marks, gaps and line ends in one file. A parser spends far more memory on each than the file does. */
  tokens: 200_000,
  /** Characters in one file, with every alias expanded. */
  expandedLength: 2 * 1024 * 1024,
  /** Patterns in one file, with their braces expanded. */
  patternsPerFile: 100_000,
  problemsPerFile: 100,
  contracts: 10_000,
};
