import type { Cli } from '../cli';

export const addCoordination: (cli: Cli) => void = () => undefined;
