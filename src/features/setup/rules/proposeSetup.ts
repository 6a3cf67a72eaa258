import { type Agent, PROFILES } from '../../../agents/list';
import { literalPattern } from '../../../base/paths/patterns';
import { decode } from '../../../base/text/encoding';
import { LOCK_FILES } from '../../../core/contracts/rules/lockFiles';
import type { Counter, Integration, SharedArtifact } from '../../../core/contracts/rules/types';
import { findToolchains } from './toolchains';

export interface SetupProposal {
  /** For `integrationText`, once the caller has added an owner. */
  integration: Pick<Integration, 'sharedArtifacts' | 'checks' | 'globalChecks' | 'counters' | 'setup'>;
  /** The agents whose files the repository holds. */
  agents: Agent[];
}

/** Pages that every task would otherwise append to. */
const SHARED_PAGE =
  /^((docs?|\.github|memory-bank)\/)?(change(log|s)|history|news|release.?notes|(claude-)?progress|status|roadmap|todo|backlog|glossary|current.?state|active.?context)(\.(md|mdx|rst|txt|adoc))?$/i;
/** Folders whose lock files belong to samples or to other projects. */
const NOT_THE_PROJECT =
  /(^|\/)(node_modules|vendor|third.?party|examples?|samples?|templates?|[^/]*fixture[^/]*|(__)?tests?(__)?|testdata)\//i;
const MAX_LOCK_FILES = 20;

/**
 * Proposes an integration.yaml from a repository's files. `read` is asked for a few manifests at the root. Commands
 * come from a fixed table: no text from the repository enters one, except a folder name of plain characters.
 */
export function proposeSetup(
  files: readonly string[],
  read: (file: string) => Uint8Array | string | undefined,
): SetupProposal {
  const present = new Set(files);
  const toolchains = findToolchains({
    files,
    has: (file) => present.has(file),
    text: (file) => (present.has(file) ? decode(read(file) ?? '').text : ''),
  });

  const checks: Record<string, string> = {};
  for (const toolchain of toolchains) {
    for (const [name, command] of Object.entries(toolchain.checks)) {
      // A task runner's targets mostly call the other tools, so they only fill gaps.
      if (!(name in checks)) checks[name] = command;
      else if (!toolchain.wrapsOthers) checks[`${name}-${toolchain.name}`] = command;
    }
  }
  const setup = toolchains.flatMap((toolchain) => toolchain.setup ?? []).join(' && ');
  const own = files.filter((file) => !NOT_THE_PROJECT.test(file));
  const pages = own.filter((file) => SHARED_PAGE.test(file)).map((file) => ({ path: literalPattern(file) }));
  const notes = own.some((file) => file.startsWith('.context/')) ? [{ path: '.context/' }] : [];
  const berry = present.has('.yarnrc.yml');
  return {
    integration: {
      sharedArtifacts: [...pages, ...notes, ...lockFiles(own, berry)],
      checks,
      globalChecks: Object.keys(checks),
      counters: decisionCounter(own),
      ...(setup ? { setup } : {}),
    },
    agents: PROFILES.filter(({ signs }) => own.some((file) => signs.test(file))).map(({ name }) => name),
  };
}

function lockFiles(files: string[], berry: boolean): SharedArtifact[] {
  const locks = files.flatMap((file) => {
    const folder = file.slice(0, Math.max(0, file.lastIndexOf('/')));
    const name = file.slice(file.lastIndexOf('/') + 1);
    const command =
      berry && name === 'yarn.lock' ? 'yarn install --mode update-lockfile' : LOCK_FILES.get(name)?.regenerate;
    if (command === undefined) return [];
    const path = literalPattern(file);
    if (folder === '') return { path, regenerate: command };
    return /^[\w.][\w./-]*$/.test(folder) ? { path, regenerate: `cd ${folder} && ${command}` } : { path };
  });
  return locks.sort((a, b) => a.path.split('/').length - b.path.split('/').length).slice(0, MAX_LOCK_FILES);
}

/** Numbered decision records are where two tasks pick the same next number. */
function decisionCounter(files: string[]): Record<string, Counter> {
  for (const file of files) {
    const [, folder, prefix = '', digits] =
      /^((?:.*\/)?(?:adrs?|decisions))\/(adr[-_]?)?(\d{1,5})[-_][^\d]/i.exec(file) ?? [];
    if (folder && digits)
      return { ADR: { format: `${prefix}{n:${digits.length}}`, scan: [`${literalPattern(folder)}/`] } };
  }
  return {};
}
