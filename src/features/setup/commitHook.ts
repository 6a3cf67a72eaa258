import path from 'node:path';
import { RemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { defaultHooksFolder } from '../../base/git/config';
import { locate, type Location, requireGit } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import { findHooks } from './gitHooks';
import { ASIDE_SUFFIX, isShellScript, MANAGER_EDITS, scriptEdit } from './rules/commitHook';
import { HOOK_MANAGERS } from './rules/hookManagers';
import { type FileChange, fileInWorktree, planAddition, planRemoval, shownPath } from './store/changes';
import { existsOrIsLink, isInside, isRunnableFile, peek } from './store/files';

export async function planCommitHook(
  location: Location,
  strict: boolean,
): Promise<{ changes: FileChange[]; notes: string[] }> {
  requireGit(location);
  const { script, husky, settings, runner } = await findHooks(location);
  if (statOf(path.dirname(script))?.isDirectory() === false) {
    const message = `core.hooksPath turns git's hooks off here. Run "git config --unset core.hooksPath" first.`;
    throw new RemitError('input', 'hooks_disabled', message);
  }
  const notes: string[] = [];

  // A manager that is set up but not active gets the entry too, since activating it replaces the script.
  const changes = settings.flatMap(({ manager, file }) =>
    planAddition(location, fileInWorktree(location, file), MANAGER_EDITS[manager.name](file, strict)),
  );
  if (runner?.manager.name === 'pre-commit' && changes.length > 0) {
    notes.push(`Stage ${runner.file}: pre-commit refuses to run while it has unstaged changes.`);
  }
  if (!runner) {
    const text = peek(script);
    const editable = !existsOrIsLink(script) || husky || (isRunnableFile(script) && text !== '' && isShellScript(text));
    const aside = script + ASIDE_SUFFIX;
    if (!editable && existsOrIsLink(aside)) {
      const message = `${shownPath(location, aside)} is in the way of keeping your hook. Remove or rename it.`;
      throw new RemitError('input', 'hook_in_the_way', message);
    }
    if (husky) fileInWorktree(location, path.relative(location.root, script));
    const edit = scriptEdit({ strict, runsAside: !editable || existsOrIsLink(aside) });
    changes.push(
      ...planAddition(location, script, edit, { executable: true, moveAside: editable ? undefined : aside }),
    );
    if (!editable) notes.push(`Your own hook goes on running as ${shownPath(location, aside)}.`);
    const generator = HOOK_MANAGERS.find(({ generated }) => generated.test(text))?.name;
    if (generator)
      notes.push(`Remit found no YAML settings of ${generator}. Install again after it rewrites the hook.`);
  }

  const folder = path.dirname(script);
  if (!isInside(location.root, folder) && !isInside(location.commonDir, folder)) {
    notes.push(`Every repository whose core.hooksPath is ${folder} runs this hook. It passes where Remit is not used.`);
  }
  for (const { root } of [...worktreesOf(location)].filter(({ present }) => present)) {
    const other = await findHooks(locate(root));
    if ((other.script === script && (!runner || root === location.root)) || other.installed) continue;
    const remedy = husky ? 'it has this change and husky is set up there' : 'it has this change';
    notes.push(`The hook will not run in ${root} until ${remedy}: each worktree has its own copy of the file.`);
  }
  return { changes, notes };
}

export async function planCommitHookRemoval(location: Location): Promise<FileChange[]> {
  if (location.kind === 'plain') return [];
  const { script, settings } = await findHooks(location);
  // A manager that came later has renamed the script, or has pointed git at another folder.
  const scripts = [script, path.join(defaultHooksFolder(location), 'pre-commit')].flatMap((file) =>
    ['', '.legacy', '.old'].map((suffix) => ({ file: file + suffix, aside: file + ASIDE_SUFFIX })),
  );
  const edit = scriptEdit({ strict: false, runsAside: false });
  return [
    ...settings.flatMap(({ manager, file }) =>
      planRemoval(location, fileInWorktree(location, file), MANAGER_EDITS[manager.name](file, false)),
    ),
    ...[...new Map(scripts.map(({ file, aside }) => [file, aside]))].flatMap(([file, aside]) =>
      planRemoval(location, file, edit).map((change) => {
        if (!existsOrIsLink(aside)) return change;
        if (change.after === undefined) return { ...change, moveBack: aside };
        const message = `${change.path} was edited and also runs your ${path.basename(aside)}. Merge the two by hand.`;
        throw new RemitError('input', 'hook_in_the_way', message);
      }),
    ),
  ];
}
