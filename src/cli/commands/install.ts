import type { Cli } from '../cli';

export const addInstall: (cli: Cli) => void = () => undefined;
