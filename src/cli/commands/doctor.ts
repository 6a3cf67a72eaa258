import type { Cli } from '../cli';

export const addDoctor: (cli: Cli) => void = () => undefined;
