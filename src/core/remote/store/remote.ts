// The only code that touches the network. Git runs in the user's repository, so all of its settings apply.
import { spawn } from 'node:child_process';
import path from 'node:path';
import type { RemitError } from '../../../base/errors';
import { gitSetting } from '../../../base/git/config';
import { type Location, requireTrust } from '../../../base/git/location';
import { childEnvironment } from '../../../base/git/run';
import { hasCommit, storeEnvironment } from '../../../base/git/sideStore';
import { killTree } from '../../../base/processes/processTree';
import { LEDGER_REF } from '../rules/batch';
import { silent, transportFailure } from '../rules/failures';

/** The last commit of the remote's ledger; undefined when it has none. */
export async function remoteTip(location: Location, remote: string): Promise<string | undefined> {
  const { stdout, error } = await talk(location, remote, ['ls-remote', '--', remote, LEDGER_REF]);
  if (error) throw error;
  return new RegExp(`^([0-9a-f]{40,64})\t${LEDGER_REF}\r?$`, 'm').exec(stdout)?.[1];
}

/** Fills the store with the commits after `known`. It writes no ref, and leaves `FETCH_HEAD` alone. */
export async function fetchLedger(location: Location, remote: string, known: string | undefined): Promise<void> {
  // No ref holds `known`, so git must be told of it, or it would fetch and check the whole history each time.
  const start =
    known !== undefined && (await hasCommit(location, known))
      ? ['-c', `core.alternateRefsCommand=echo ${known} #`, 'fetch', `--negotiation-tip=${known}`]
      : ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch'];
  const without = [
    'tags',
    'prune',
    'filter',
    'recurse-submodules',
    'write-fetch-head',
    'write-commit-graph',
    'auto-gc',
  ];
  const args = [...start, '--progress', '--refmap=', ...without.map((option) => `--no-${option}`)];
  const { error } = await talk(location, remote, [...args, '--', remote, LEDGER_REF]);
  if (error) throw error;
}

export interface PushFailure {
  error: RemitError;
  /** `rejected`: the remote said no. `unanswered`: the push left, and may have counted. `unsent`: it never left. */
  fate: 'rejected' | 'unanswered' | 'unsent';
}

/** Moves the remote's ledger to `commit`, but only from `expected`. Gives nothing when that worked. */
export async function pushLedger(
  location: Location,
  remote: string,
  commit: string,
  expected: string | undefined,
): Promise<PushFailure | undefined> {
  // A remote that tracks every ref would otherwise get a local one, to a commit that the repository does not hold.
  const isName = !remote.includes(':') && !path.isAbsolute(remote);
  const settings = isName ? ['-c', `remote.${remote}.fetch=^${LEDGER_REF}`, '-c', `remote.${remote}.mirror=false`] : [];
  const { stdout, stderr, error } = await talk(location, remote, [
    ...settings,
    ...['push', '--porcelain', '--progress', '--no-verify', '--no-follow-tags', '--no-signed'],
    '--recurse-submodules=no',
    `--force-with-lease=${LEDGER_REF}:${expected ?? ''}`,
    ...['--', remote, `${commit}:${LEDGER_REF}`],
  ]);
  if (!error) return undefined;
  if (/\[(remote )?rejected\]/.test(stdout)) return { error, fate: 'rejected' };
  return { error, fate: /(Enumerating|Writing) objects/.test(stderr) ? 'unanswered' : 'unsent' };
}

const SILENT_SECONDS = 15;

/**
 * Git gets no terminal and no input, so it and ssh fail where they would prompt. A helper that waits all the same is
 * ended, with git, when nothing has been printed for a while.
 */
function talk(
  location: Location,
  remote: string,
  args: readonly string[],
): Promise<{ stdout: string; stderr: string; error?: RemitError }> {
  requireTrust(location);
  const configured = Number(gitSetting(location.commonDir, 'remit', 'timeout'));
  const seconds = configured > 0 ? Math.min(configured, 3600) : SILENT_SECONDS;
  const env = {
    ...childEnvironment(),
    ...storeEnvironment(location),
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS: undefined,
    SSH_ASKPASS_REQUIRE: 'never',
    LC_ALL: 'C',
  };
  return new Promise((resolve, reject) => {
    const detached = process.platform !== 'win32';
    const child = spawn('git', args, {
      cwd: location.root,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached,
      windowsHide: true,
    });
    const output = { stdout: '', stderr: '' };
    const finish = (error?: RemitError) => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ ...output, error });
    };
    const judge = () =>
      finish(child.exitCode === 0 ? undefined : transportFailure(remote, `${output.stderr}\n${output.stdout}`));
    const timer = setTimeout(() => {
      // Git has ended, and only a helper that lives on, such as a shared ssh connection, holds its output open.
      if (child.exitCode !== null) judge();
      else {
        killTree(child);
        finish(silent(remote, seconds));
      }
    }, seconds * 1000);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
        timer.refresh();
      });
    }
    child.on('close', judge).on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
  });
}
