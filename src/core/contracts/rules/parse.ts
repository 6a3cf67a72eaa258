import { readContracts } from './readContracts';
import { readIntegration } from './readIntegration';
import { locator, readSource, toProblems } from './syntax/source';
import { type Contract, type Integration, INTEGRATION_FILE, type Problem } from './types';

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
  const locate = locator(source.text);
  return {
    contracts: drafts
      .filter(({ sound }) => sound)
      .map(({ terms, line, values }) => {
        const checkPlaces = values.flatMap(({ role, value, start, end }) =>
          role === 'check' ? { name: value, ...locate(start), length: end - start } : [],
        );
        return { terms, file, line, ...(checkPlaces.length > 0 && { checkPlaces }) };
      }),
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
