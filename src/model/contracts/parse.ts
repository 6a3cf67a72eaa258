import { readContracts } from './readContracts';
import { readIntegration } from './readIntegration';
import { readSource, toProblems } from './syntax/source';
import { INTEGRATION_FILE, type Contract, type Integration, type Problem } from './types';

export interface ParseOptions {
  /** The absolute root, so that an absolute path inside the repository can be read. */
  root: string;
}

/** Reads the contracts of one file, and never throws. A contract with an error is left out; the others are kept. */
export function parseContracts(
  file: string,
  content: Uint8Array | string,
  options: ParseOptions,
): { contracts: Contract[]; problems: Problem[] } {
  const source = readSource(file, content);
  const { drafts, faults } = readContracts(source, options.root);
  return {
    contracts: drafts.filter(({ sound }) => sound).map(({ terms, line }) => ({ terms, file, line })),
    problems: toProblems(source, faults),
  };
}

/** Reads integration.yaml, and never throws. A value with an error is left out; the others are kept. */
export function parseIntegration(
  content: Uint8Array | string,
  options: ParseOptions,
): { integration: Integration; problems: Problem[] } {
  const source = readSource(INTEGRATION_FILE, content);
  const { integration, faults } = readIntegration(source, options.root);
  return { integration, problems: toProblems(source, faults) };
}
