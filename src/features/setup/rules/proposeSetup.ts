import { type Agent, PROFILES } from '../../../agents/list';
import { literalPattern } from '../../../base/paths/patterns';
import { decode } from '../../../base/text/encoding';
import { LOCK_FILES } from '../../../core/contracts/rules/lockFiles';
import { PLAN_PATTERN, planId } from '../../../core/contracts/rules/plans';
import type { Counter, Integration, SharedArtifact } from '../../../core/contracts/rules/types';
import { isOwnFile } from './projectFiles';
import { sharedPages } from './sharedPages';
import { findToolchains } from './toolchains';

export interface SetupProposal {
  /** For `integrationText`, once the caller has added an owner. */
  integration: Pick<Integration, 'sharedArtifacts' | 'checks' | 'globalChecks' | 'counters' | 'setup'> & {
    contracts?: string[];
  };
  /** The agents whose files the repository holds. */
  agents: Agent[];
}

const MAX_LOCK_FILES = 20;
/** As in `services/api/go.sum`. */
const MEMBER_DEPTH = 3;

/**
 * Proposes an integration.yaml from a repository's files. `read` is asked for manifests and the scripts that they name.
 * Commands come from a fixed table: no text from the repository enters one, except a plain name of a folder or script.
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
  const own = files.filter(isOwnFile);
  const pages = sharedPages(own.filter((file) => !file.startsWith('.context/'))).map((file) => ({
    path: literalPattern(file),
  }));
  const notes = own.some((file) => file.startsWith('.context/')) ? [{ path: '.context/' }] : [];
  const berry = present.has('.yarnrc.yml');
  return {
    integration: {
      sharedArtifacts: [...pages, ...notes, ...lockFiles(own, berry)],
      checks,
      globalChecks: Object.keys(checks),
      counters: decisionCounter(own),
      ...(setup ? { setup } : {}),
      ...(files.some(planId) ? { contracts: [PLAN_PATTERN] } : {}),
    },
    agents: PROFILES.filter(({ signs }) => own.some((file) => signs.test(file))).map(({ name }) => name),
  };
}

function lockFiles(files: string[], berry: boolean): SharedArtifact[] {
  const depthOf = (file: string) => file.split('/').length;
  const nameOf = (file: string) => file.slice(file.lastIndexOf('/') + 1);
  const found = files.filter((file) => LOCK_FILES.has(nameOf(file))).sort((a, b) => depthOf(a) - depthOf(b));
  // Far below the project's first lock file lie those of things that it only keeps.
  const deepest = Math.max(MEMBER_DEPTH, depthOf(found[0] ?? ''));
  const own = found.filter((file) => depthOf(file) <= deepest).slice(0, MAX_LOCK_FILES);
  return own.flatMap((file) => {
    const folder = file.slice(0, Math.max(0, file.lastIndexOf('/')));
    const name = nameOf(file);
    const command =
      berry && name === 'yarn.lock' ? 'yarn install --mode update-lockfile' : LOCK_FILES.get(name)?.regenerate;
    if (command === undefined) return [];
    const path = literalPattern(file);
    if (folder === '') return { path, regenerate: command };
    return /^[\w.][\w./-]*$/.test(folder) ? { path, regenerate: `cd ${folder} && ${command}` } : { path };
  });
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
