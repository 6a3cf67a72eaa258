import { RemitError, toRemitError } from '../../base/errors';
import { bestEffort } from '../../base/files/files';
import { currentBranch } from '../../base/git/branches';
import { refreshEntries, stagedEntries, stageEntries } from '../../base/git/checkout';
import { commitOnHead, type MadeCommit } from '../../base/git/commit';
import { logCommits, resolveCommit } from '../../base/git/history';
import { absent, entriesAt, isSameEntry } from '../../base/git/trees';
import { option, shellWord, some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { withHold } from '../../core/holds/store/holds';
import { requireSafeState } from '../../core/safeState';
import { announceLosses, bySession } from './aftermath';
import { noWork, openSessions, selectedSessions, type Selection, type Sessions } from './choose';
import { onBranch, withdrawnFrom } from './commitBranch';
import { type CommitPlan, noteCommit, onTopOf } from './commitPlan';
import { entriesWith } from './diff';
import { lossText } from './rules/lossText';
import { chosenFiles, filesOf, requireCommittable } from './rules/selection';
import { lossesSince, withoutRewritten } from './rules/takings';
import { bySessions } from './rules/weave';
import { weavesOn, writersBetween } from './staged';
import { look, lookAround } from './store/look';
import { appendMade } from './store/made';
import { type FileWork, isIn, readWork } from './work';

export interface CommitOptions extends Selection {
  message: string;
  /** Commits to this branch, and leaves HEAD, the index and the files alone. */
  branch?: string;
  verify?: boolean;
  signal?: AbortSignal;
}

export interface Committed {
  commit: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  sessions: string[];
  files: string[];
  /** What the user's hooks printed. */
  output: string;
  /** What they did to other sessions' work, with the way back, and what was left behind. */
  warnings: string[];
}

/** How often HEAD may move under a commit before it gives up. */
const MOST_ROUNDS = 5;

/** Commits the lines of a session and of nobody else. It writes no working file. */
export async function commitSession(context: Context, options: CommitOptions): Promise<Committed> {
  const all = await openSessions(context);
  const { location } = context.snapshot;
  const { chosen, idsIn } = selectedSessions(context, all, options);
  if (!options.message.trim())
    throw new RemitError('input', 'message_missing', 'The message is empty. Give one with -m.');
  const hold = { command: 'remit commit', signal: options.signal };
  return withHold(location, `commits in ${location.root}`, hold, async () => {
    for (let round = 1; round <= MOST_ROUNDS; round++) {
      // This also keeps a copy of every uncommitted file, whatever the hooks will do.
      const [{ outset, seen }] = await Promise.all([lookAround(all.journal), requireSafeState(location)]);
      const paths = seen.filter(({ commit }) => commit === undefined).map(({ path }) => path);
      const work = await readWork(all.journal, paths.filter(isIn(options.paths)).sort(), outset);
      const { branch, message, verify = true, signal } = options;
      const own = {
        all,
        idsIn,
        files: chosenFiles(work.files, idsIn, all.nameOf, options.until),
        request: { parent: work.head, message, verify, signal },
      };
      requireCommittable(own.files, idsIn, all.nameOf, context.caller.agent !== undefined);
      const files = [...own.files, ...(branch === undefined ? [] : await withdrawnFrom(own, branch, options.paths))];
      if (files.length === 0) throw noWork('nothing_to_commit', chosen[0], options.paths);

      const plan = { ...own, files };
      const made = await (branch === undefined ? onHead(plan) : onBranch(plan, branch)).catch(
        async (error: unknown) => {
          const { kind, code, message: said } = toRemitError(error);
          throw new RemitError(kind, code, [said, ...(await destroyedSince(all, outset.end, paths))].join('\n'));
        },
      );
      if (!made) continue;
      const commits = await logCommits(location, ['-1', made.commit]);
      bestEffort(() => appendMade(all.journal, chosen[0].id, commits));
      return {
        commit: made.commit,
        branch: branch ?? (await currentBranch(location)) ?? null,
        sessions: chosen.map(({ name }) => name),
        files: files.map(({ path }) => path),
        output: made.output,
        warnings: [
          ...(await takenAlong(plan, made, branch)),
          ...(await destroyedSince(all, outset.end, paths)),
          ...subagentsLeft(
            all,
            chosen.map(({ id }) => id),
            work.files,
          ),
        ],
      };
    }
    throw new RemitError(
      'refused',
      'head_moved',
      'Other commits kept coming first. Run this again when it is quieter.',
    );
  });
}

/**
 * The shared index comes first. Were it last, a kill in between would leave it behind HEAD, and the next plain commit
 * would take the work back.
 */
async function onHead(plan: CommitPlan): Promise<MadeCommit | undefined> {
  const { all, idsIn, files, request } = plan;
  const { location } = all.journal;
  const paths = files.map(({ path }) => path);
  const entries = await entriesWith(request.parent, files, ({ path }) => bySessions(idsIn(path)));
  const [before, inHead] = await Promise.all([
    stagedEntries(location, paths),
    entriesAt(location, request.parent, paths),
  ]);
  const isPlain = ({ path }: { path: string }) => isSameEntry(before.get(path), inHead.get(path));
  const staged = [
    ...entries.filter(isPlain),
    ...(await onTopOf(
      plan,
      // A removal that is staged stays.
      files.filter((file) => !isPlain(file) && before.has(file.path)),
      before,
    )),
  ];
  noteCommit(plan, entries);

  let made: MadeCommit | undefined;
  await stageEntries(location, staged);
  try {
    made = await commitOnHead(location, { ...request, entries });
  } finally {
    // An entry that somebody has staged anew meanwhile stays, and so does one that their commit took along.
    if (!made) {
      const head = (await resolveCommit(location, 'HEAD')) ?? request.parent;
      const [now, committed] = await Promise.all([stagedEntries(location, paths), entriesAt(location, head, paths)]);
      const ours = staged.filter(
        (entry) => isSameEntry(now.get(entry.path), entry) && !isSameEntry(committed.get(entry.path), entry),
      );
      await stageEntries(
        location,
        ours.map(({ path }) => before.get(path) ?? absent(path, head)),
      );
    }
  }
  if (made) {
    await stageEntries(location, made.byHooks);
    noteCommit(plan, made.byHooks);
    await refreshEntries(location, [...staged, ...made.byHooks]);
  }
  return made;
}

function subagentsLeft(all: Sessions, ids: readonly string[], files: readonly FileWork[]): string[] {
  const left = all.sessions.filter(
    ({ id, parent }) => ids.includes(parent ?? '') && !ids.includes(id) && filesOf(files, [id]).length > 0,
  );
  return left.map(
    ({ name }) => `The lines of its subagent ${name} are not in it. Commit them with "${option('--session', name)}".`,
  );
}

/** A hook that runs `git add` stages whole files, and so other sessions' lines too. */
async function takenAlong(plan: CommitPlan, made: MadeCommit, branch: string | undefined): Promise<string[]> {
  const { journal, nameOf } = plan.all;
  const changes = made.byHooks;
  const { files } = await readWork(
    journal,
    changes.map(({ path }) => path),
    { head: plan.request.parent },
  );
  const after = await weavesOn(journal.location, files, new Map(changes.map((entry) => [entry.path, entry])));
  const taken = [...writersBetween(files, after)].flatMap(([path, ids]) =>
    ids.flatMap((id) => (id === null || plan.idsIn(path).includes(id) ? [] : `${nameOf(id)} in ${path}`)),
  );
  const back =
    branch === undefined ? 'git reset HEAD~' : `git branch -f ${shellWord(branch)} ${shellWord(`${branch}~`)}`;
  return taken.length === 0
    ? []
    : [
        `A hook added lines of ${some(taken)} to this commit. "${back}" takes the commit back, and --no-verify skips the hook.`,
      ];
}

/** A hook that stashes and resets, as lint-staged does, can take uncommitted work off the disk. */
async function destroyedSince(
  { journal, nameOf }: Sessions,
  since: number,
  paths: readonly string[],
): Promise<string[]> {
  const changed = look(journal, paths).filter(({ at }) => at > since);
  const { files } = await readWork(
    journal,
    changed.map(({ path }) => path),
  );
  const losses = files.flatMap(({ path, weave }) =>
    lossesSince(withoutRewritten(weave), since).flatMap((loss) => (loss.by === null ? { ...loss, path } : [])),
  );
  bestEffort(() => announceLosses(journal, losses, "while a commit's hooks ran"));
  return [...bySession(losses)].map(([id, lost]) => lossText('while the hooks ran', id && nameOf(id), lost));
}
