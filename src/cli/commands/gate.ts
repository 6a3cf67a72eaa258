import type { Cli } from '../cli';

export const addGate: (cli: Cli) => void = () => undefined;
