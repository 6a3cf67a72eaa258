import { spawn } from 'node:child_process';
import { errorCode, RemitError } from '../errors';
import { type Location, requireTrust } from './location';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
  /** Lets git finish, and so drop its locks, when Remit's process group is killed. */
  detached?: boolean;
}

export interface GitResult {
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs git at the worktree's root and gives its output, without the last line end. Throws when git fails. */
export async function git(location: Location, args: readonly string[], options: GitOptions = {}): Promise<string> {
  return (await gitBytes(location, args, options)).toString().replace(/\r?\n$/, '');
}

export async function gitBytes(location: Location, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const result = await runGit(location, args, options);
  if (result.code !== 0) throw gitFailure(location, args, result);
  return result.stdout;
}

/** The fields of output that was asked for with `-z`. */
export async function gitFields(
  location: Location,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string[]> {
  return (await gitBytes(location, args, options)).toString().split('\0').slice(0, -1);
}

/** For a question that git answers with exit code 1 when the answer is "none". */
export async function gitOrNone(location: Location, args: readonly string[]): Promise<string | undefined> {
  const result = await runGit(location, args);
  if (result.code === 1) return undefined;
  if (result.code !== 0) throw gitFailure(location, args, result);
  return result.stdout.toString().trim();
}

export const resolveCommit = (location: Location, revision: string): Promise<string | undefined> =>
  gitOrNone(location, ['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);

export const emptyTree = (location: Location): Promise<string> =>
  git(location, ['hash-object', '-t', 'tree', '--stdin']);

/** For commits that only Remit sees, which must not depend on the user having told git their name. */
export const REMIT_IDENTITY = {
  GIT_AUTHOR_NAME: 'Remit',
  GIT_AUTHOR_EMAIL: 'remit@localhost',
  GIT_COMMITTER_NAME: 'Remit',
  GIT_COMMITTER_EMAIL: 'remit@localhost',
};

/** Inside a git hook these point at one worktree's index and folder, and would mislead git anywhere else. */
const INHERITED =
  /^(GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|\w+_PATHSPECS)|ELECTRON_RUN_AS_NODE)$/;

export function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
}

/** Paths are literal, git never prompts, and `status` never takes `index.lock`. */
export function runGit(location: Location, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  requireTrust(location);
  const env = {
    ...childEnvironment(),
    ...(location.kind === 'plain' && { GIT_DIR: location.gitDir, GIT_WORK_TREE: location.root }),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...options.env,
  };
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, {
      cwd: location.root,
      env,
      signal: options.signal,
      windowsHide: true,
      detached: options.detached === true && process.platform !== 'win32',
    });
    const stdout: Buffer[] = [];
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    child.on('error', (error) => {
      const missing = `Remit could not start git in ${location.root}. Install git 2.38 or later and put it on the PATH.`;
      reject(errorCode(error) === 'ENOENT' ? new RemitError('environment', 'git_missing', missing) : error);
    });
    child.on('close', (code) => resolve({ code, stdout: Buffer.concat(stdout), stderr }));
    // Git may exit before it has read its input; its exit code then tells why.
    child.stdin.on('error', () => undefined).end(options.input);
  });
}

export function gitFailure({ root }: Location, args: readonly string[], { stderr }: GitResult): RemitError {
  const fail = (code: string, message: string) => new RemitError('environment', code, message);
  const said = stderr.trim();
  if (said.includes('dubious ownership')) {
    return fail(
      'repository_unsafe',
      `Git does not trust ${root}, which another user owns. If you do, add it to safe.directory in your git config.`,
    );
  }
  if (/Read-only file system|Permission denied|Operation not permitted|insufficient permission/.test(said)) {
    return fail('read_only', `Git may not write here (${said}). Check the permissions.`);
  }
  if (/No space left|Out of diskspace|quota exceeded/.test(said))
    return fail('disk_full', 'The disk is full. Free some space and run this again.');
  if (/^usage: |unknown option/m.test(said))
    return fail('git_too_old', `This git does not know "git ${args.join(' ')}". Install git 2.38 or later.`);
  return fail('git_failed', `"git ${args.join(' ')}" failed: ${said}`);
}
