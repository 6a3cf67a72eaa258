import { type Document, isCollection, isSeq } from 'yaml';
import { commitCommand, SIGNATURE } from '../../../agents/commands';
import { type Edit, insertLines, keepingBom } from './edit';
import type { HookManager } from './hookManagers';
import { addYaml, parseSettingsYaml, removeYaml, type YamlPath } from './yaml';

/** Where a hook that Remit cannot add a line to is kept, and goes on running. Node would take a dot for an extension. */
export const ASIDE_SUFFIX = '-before-remit';

const SHEBANG = '#!/bin/sh';
const COMMENT = '# Remit checks whose files these are. "remit uninstall git" takes this out.';
const RUN_ASIDE = `if test -x "$(dirname "$0")/pre-commit${ASIDE_SUFFIX}"; then "$(dirname "$0")/pre-commit${ASIDE_SUFFIX}" "$@" || exit; fi`;

/** A script without a first `#!` line is run by `sh`, in git and in husky. */
export const isShellScript = (text: string): boolean =>
  !text.includes('\0') && (!text.startsWith('#!') || /^#!.*\b(?:ba|da|k|z|a)?sh\b/.test(text));

/** Remit's line comes first, since the person's script may end in `exit` or `exec`. */
export function scriptEdit({ strict, runsAside }: { strict: boolean; runsAside: boolean }): Edit {
  // Only exit code 1 is a refusal. Anything else means that Remit could not run, which must not stop a commit.
  const lines = [COMMENT, `${commitCommand(strict)} || test $? -ne 1 || exit 1`, ...(runsAside ? [RUN_ASIDE] : [])];
  const isOurs = (line: string) => line.includes(SIGNATURE) || [COMMENT, RUN_ASIDE].includes(line.trim());
  const remove = (text: string) => {
    if (!text.includes(SIGNATURE)) return text;
    const rest = text
      .split(/(?<=\n)/)
      .filter((line) => !isOurs(line))
      .join('');
    return rest.trim() === SHEBANG ? '' : rest;
  };
  return keepingBom({
    add(text) {
      const present = text.split(/\r?\n/);
      if (lines.slice(1).every((line) => present.includes(line))) return text;
      const script = remove(text) || `${SHEBANG}\n`;
      return insertLines(script, /^#!.*(\r?\n)?/.exec(script)?.[0].length ?? 0, lines);
    },
    remove,
  });
}

/** How Remit gets into each manager's settings. */
export const MANAGER_EDITS: Record<HookManager['name'], (file: string, strict: boolean) => Edit> = {
  lefthook(file, strict) {
    const path = ['pre-commit', 'commands', 'remit'];
    return yamlEdit(file, 'run', commitCommand(strict), {
      add: (text, run) => addYaml(file, text, path, { run }),
      find: (document) => (document.hasIn(path) ? path : undefined),
      wrappers: (found) => [found.slice(0, 2), found.slice(0, 1)].map((outer) => ({ outer, list: outer })),
    });
  },
  'pre-commit': (file, strict) =>
    yamlEdit(file, 'entry', commitCommand(strict), {
      add(text, entry) {
        // Without `verbose`, the warning of a hook that passes is hidden.
        const options = { always_run: true, pass_filenames: false, verbose: true, stages: ['pre-commit'] };
        const hook = { id: 'remit', name: 'remit', entry, language: 'system', ...options };
        return addYaml(file, text, ['repos', -1], { repo: 'local', hooks: [hook] });
      },
      find: (document) =>
        itemPaths(document, ['repos'])
          .flatMap((repo) => itemPaths(document, [...repo, 'hooks']))
          .find((hook) => document.getIn([...hook, 'id']) === 'remit'),
      wrappers: (found) => [{ outer: found.slice(0, 2), list: found.slice(0, 3) }],
    }),
};

interface YamlEntry {
  add(text: string, command: string): string;
  find(document: Document): YamlPath | undefined;
  /** From the inside out: each `outer` goes with the entry when its `list` holds nothing else. */
  wrappers(found: YamlPath): { outer: YamlPath; list: YamlPath }[];
}

function yamlEdit(file: string, commandKey: string, command: string, entry: YamlEntry): Edit {
  const read = (text: string) => {
    const document = parseSettingsYaml(file, text);
    const path = entry.find(document);
    return { document, path, current: path && String(document.getIn([...path, commandKey])) };
  };
  const remove = (text: string) => {
    if (!text.includes(SIGNATURE)) return text;
    const { document, path, current } = read(text);
    if (!path || !current?.includes(SIGNATURE)) return text;
    let removed = path;
    for (const { outer, list } of entry.wrappers(path)) {
      const node = document.getIn(list);
      if (!isCollection(node) || node.items.length > 1) break;
      removed = outer;
    }
    return removeYaml(file, text, removed);
  };
  return keepingBom({
    add(text) {
      const { current } = read(text);
      const keep = current !== undefined && (current === command || !current.includes(SIGNATURE));
      return keep ? text : entry.add(remove(text), command);
    },
    remove,
  });
}

function itemPaths(document: Document, path: YamlPath): YamlPath[] {
  const list = document.getIn(path);
  return isSeq(list) ? list.items.map((_, index) => [...path, index]) : [];
}
