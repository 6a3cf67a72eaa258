import type { Cli } from '../cli';

export const addHandoff: (cli: Cli) => void = () => undefined;
