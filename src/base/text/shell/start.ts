// From the words of one command to the programs that it starts.
import { type Dialect, programName, type ShellCommand, UNREAD } from './command';
import type { ShellState } from './state';
import { ASSIGNMENT, runByFind, type Script, scriptOf, wrappedBy } from './wrappers';

export interface Start extends Pick<ShellCommand, 'outputs' | 'input' | 'wildcards'> {
  dialect: Dialect;
  /** The line goes on even if this command fails, and nothing has run before it. */
  mayFail: boolean;
  add(command: ShellCommand): void;
  readScript(script: Script, state: ShellState): void;
}

const MOST_WRAPPERS = 8;

export function startCommand(words: readonly string[], shell: ShellState, start: Start, level = 0): void {
  if (level > MOST_WRAPPERS) return;
  const first = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [name = '', ...args] = first < 0 ? [] : words.slice(first);
  const program = programName(name);
  const onlySets = first < 0 || /^(export|local|declare|readonly)$/.test(program);
  const state = onlySets || first === 0 ? shell : shell.fork();
  for (const word of onlySets ? words : words.slice(0, first)) {
    const [, variable, appends, value = ''] = ASSIGNMENT.exec(word) ?? [];
    if (variable !== undefined) state.set(variable, appends ? UNREAD : value);
  }
  if (/^(for|select|read|unset)$/.test(program))
    for (const variable of program === 'for' ? args.slice(0, 1) : args) state.set(variable, UNREAD);

  const wrapped = wrappedBy(program, args);
  if (wrapped) {
    const inner = wrapped.folder === undefined ? state : state.fork();
    if (wrapped.folder !== undefined) inner.changeFolder('cd', [wrapped.folder], false);
    startCommand(wrapped.words, inner, start, level + 1);
    return;
  }

  const { outputs, input, wildcards, dialect } = start;
  const { GIT_DIR: dir, GIT_INDEX_FILE: index, GIT_WORK_TREE: workTree } = state.variables;
  const command = { program, args, cwd: state.cwd, wildcards, outputs, input, git: { dir, index, workTree } };
  const evaluates = /^(eval|iex|invoke-expression)$/.test(program);
  const script = evaluates ? { text: args.join(' '), dialect } : scriptOf(program, args, input);
  if (script) start.readScript(script, evaluates ? state : state.fork());
  if (!script && !onlySets && !shell.changeFolder(program, args, start.mayFail)) start.add(command);
  else if (outputs.length > 0) start.add({ ...command, program: '', args: [], input: undefined });
  for (const found of runByFind(program, args))
    startCommand(found, state.fork(), { ...start, outputs: [] }, MOST_WRAPPERS - 1);
}
