import { AGENTS, type Installable, profileOf } from '../../../agents/list';
import { toRemitError } from '../../../base/errors';
import type { Location } from '../../../core/snapshot';
import { inform, noIcons } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { applyPlan, installedIn, type InstallPlan, planInstall, planUninstall } from '../install';
import { planSetup } from '../setUp';
import { pickWithPreviews, type PreviewedChoice } from './preview';

export interface HookChoice extends PreviewedChoice {
  /** Plans again, since an earlier choice may have changed a file that they share. */
  plan?: () => Promise<InstallPlan>;
}

export async function installHooks(repository: Repository, launcher: string[]): Promise<void> {
  const snapshot = await repository.refresh();
  const { location } = snapshot;
  const { offered } = await planSetup(snapshot);
  const items = await installChoices(location, AGENTS, offered, launcher);
  if (location.kind !== 'plain') {
    const strict = () => planInstall(location, 'git', { launcher, strict: true });
    items.push(...(await installChoices(location, ['git'], offered, launcher)), {
      ...(await choiceOf('git', strict, false)),
      label: 'Strict Git commit hook',
      description: 'also refuses people without a task',
    });
  }
  const title = 'Install hooks for which?';
  await applyChoices(
    repository,
    await pickWithPreviews({ title, placeholder: 'Your other settings stay as they are', items }),
  );
}

export async function uninstallHooks(repository: Repository): Promise<void> {
  const { location } = await repository.refresh();
  const installed = await installedIn(location);
  if (installed.length === 0) {
    inform('Remit has no hooks in this repository.');
    return;
  }
  const items = await Promise.all(
    installed.map((target) => choiceOf(target, () => planUninstall(location, target), false)),
  );
  const picked = await pickWithPreviews({
    title: 'Uninstall which hooks?',
    placeholder: "Only Remit's entries are taken out",
    items,
  });
  await applyChoices(repository, picked, 'Uninstalled');
}

export function installChoices(
  location: Location,
  targets: readonly Installable[],
  ticked: readonly Installable[],
  launcher: string[],
) {
  return Promise.all(
    targets.map((target) =>
      choiceOf(target, () => planInstall(location, target, { launcher }), ticked.includes(target)),
    ),
  );
}

/** Carries the choices out, and tells what is left to do. */
export async function applyChoices(
  repository: Repository,
  choices: readonly HookChoice[] = [],
  verb = 'Installed',
): Promise<void> {
  const plans: InstallPlan[] = [];
  for (const choice of choices) {
    const plan = await choice.plan?.();
    if (!plan) continue;
    applyPlan(plan);
    plans.push(plan);
  }
  await repository.refresh();
  if (plans.length === 0) return;
  const names = new Intl.ListFormat('en').format(new Set(plans.map(({ target }) => nameOf(target))));
  const notes = new Set(plans.flatMap((plan) => plan.notes));
  // Without a button, a notification shows only its first line.
  inform([`${verb} the hooks for ${names}.`, ...notes].join(' '), { OK: notes.size > 0 && (() => undefined) });
}

const nameOf = (target: Installable): string => (target === 'git' ? 'Git' : profileOf(target).title);

/** Settings that cannot be read spoil only their own choice. */
async function choiceOf(target: Installable, plan: () => Promise<InstallPlan>, picked: boolean): Promise<HookChoice> {
  const label = target === 'git' ? 'Git commit hook' : nameOf(target);
  try {
    const { changes } = await plan();
    const description = noIcons(changes.map(({ path }) => path).join(', ')) || 'installed';
    return { label, description, picked, plan, previews: changes };
  } catch (error) {
    return { label, detail: `$(warning) ${noIcons(toRemitError(error).message)}`, plan };
  }
}
