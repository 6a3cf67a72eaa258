/** Far above real use, and low enough that a file past them is refused before it costs time or memory. */
export const LIMITS = {
  fileBytes: 1024 * 1024,
  nesting: 32,
  /** Values in one file, with every alias expanded. */
  values: 200_000,
  problemsPerFile: 100,
  contracts: 10_000,
};
