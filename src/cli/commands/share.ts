import type { Cli } from '../cli';

export const addShare: (cli: Cli) => void = () => undefined;
