import type { Cli } from '../cli';
import { addDrift } from './drift';

export const addHandoff: (cli: Cli) => void = addDrift;
