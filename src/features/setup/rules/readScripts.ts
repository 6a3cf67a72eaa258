// Reads package.json and Makefiles for what each script runs.
import { parse } from 'jsonc-parser';
import { isOwnFile, type ProjectFiles } from './projectFiles';
import { commandsIn, type Script, type Scripts } from './scripts';

/** A command that runs the scripts of a workspace's members, not those of the root. */
const IN_MEMBERS = /\b(turbo|lerna|nx|workspaces?)\b|\b(npm|pnpm|bun)\b.*\s(-r|-F|-ws|--recursive|--filter)\b/;
const MAX_MEMBERS = 200;

/** The root's scripts. Each takes in the shell scripts and the members' scripts that it starts. */
export function packageScripts({ files, text }: ProjectFiles): Scripts {
  const own = scriptsIn(text('package.json'));
  const names = [...own.keys()];
  let members: Map<string, string>[] | undefined;
  const ofMembers = (command: string) => {
    members ??= files
      .filter((file) => file.endsWith('/package.json') && isOwnFile(file))
      .slice(0, MAX_MEMBERS)
      .map((file) => scriptsIn(text(file)));
    return members.flatMap((scripts) => wordsOf(command).flatMap((word) => scripts.get(word) ?? []));
  };
  const read = (name: string, line: string): Script => {
    const shellScripts = wordsOf(line).filter((word) => word.endsWith('.sh'));
    const commands = [line, ...shellScripts.map((file) => text(file.replace(/^\.\//, '')))].flatMap(commandsIn);
    const here = commands.filter((command) => !IN_MEMBERS.test(command));
    const there = commands.filter((command) => IN_MEMBERS.test(command));
    const called = [`pre${name}`, `post${name}`, ...here.flatMap(calledBy)];
    return {
      text: [...commands, ...there.flatMap(ofMembers)].join('\n'),
      calls: names.filter((other) => called.some((pattern) => matches(pattern, other))),
    };
  };
  return new Map([...own].map(([name, line]) => [name, read(name, line)]));
}

/** The targets of a Makefile or a justfile. */
export function recipes(text: string): Scripts {
  const targets = text.matchAll(/^([\w-]+) *:(?!:?=)(.*)((?:\r?\n(?:[ \t].*)?)*)/gm);
  return new Map(
    Array.from(targets, ([, name = '', needs = '', body = '']) => {
      const started = [...body.matchAll(/(?:\bmake|\bjust|MAKE[)}]) +([\w-]+)/g)].map(([, target = '']) => target);
      return [name, { text: body, calls: [...wordsOf(needs.replace(/#.*/, '')), ...started] }];
    }),
  );
}

function scriptsIn(manifest: string): Map<string, string> {
  const { scripts } = (parse(manifest) ?? {}) as { scripts?: Record<string, unknown> | null };
  return new Map(
    Object.entries(scripts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

const wordsOf = (command: string): string[] => command.match(/[^\s"'`;&|()]+/g) ?? [];

/** Names of scripts, perhaps with a wildcard. */
function calledBy(command: string): string[] {
  const words = wordsOf(command.replace(/\bnode --run\b/, 'npm run')).filter((word) => !word.startsWith('-'));
  if (words.some((word) => /^(run-[sp]|npm-run-all2?|concurrently)$/.test(word))) {
    return words.map((word) => word.replace(/^(npm|pnpm|yarn|bun):/, ''));
  }
  return words.flatMap((word, index) => {
    if (!/^(npm|pnpm|yarn|bun)$/.test(word)) return [];
    const [first = '', second = ''] = words.slice(index + 1);
    // "bun test" is Bun's own runner.
    return /^run(-script)?$/.test(first) ? second : word === 'bun' && first === 'test' ? [] : first;
  });
}

function matches(pattern: string, name: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  return rest.length === 0 ? name === pattern : name.startsWith(head) && name.endsWith(rest.at(-1) ?? '');
}
