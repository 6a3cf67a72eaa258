import { AGENTS, type Installable } from '../../../agents/list';
import { toRemitError } from '../../../base/errors';
import type { Location } from '../../../core/snapshot';
import { type ListItem, pickMany, underHeading } from '../../../hosts/editor/checklist';
import { inform, noIcons } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { showChanges } from '../../../hosts/editor/texts';
import { fileUri } from '../../../hosts/editor/uris';
import {
  agentsWithUserHooks,
  applyPlan,
  installedIn,
  type InstallPlan,
  nameOf,
  planInstall,
  planUninstall,
  planUserUninstall,
} from '../install';
import { planSetup } from '../setUp';
import { withTilde } from '../whereabouts';

export interface HookChoice extends ListItem {
  /** Plans again, since an earlier choice may have changed a file that they share. */
  plan?: () => Promise<InstallPlan> | InstallPlan;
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
    await pickMany({ title, placeholder: 'They go into this repository, for your teammates too', items }),
  );
}

export async function uninstallHooks(repository: Repository): Promise<void> {
  const { location } = await repository.refresh();
  const here = await Promise.all(
    (await installedIn(location)).map((target) => choiceOf(target, () => planUninstall(location, target), false)),
  );
  const items = [
    ...underHeading('In this repository', here),
    ...underHeading('In your own settings', await userRemovals(location)),
  ];
  if (items.length === 0) {
    inform('Remit has no hooks in this repository, or in your own settings.');
    return;
  }
  const picked = await pickMany({
    title: 'Uninstall which hooks?',
    placeholder: "Only Remit's entries are taken out",
    items,
  });
  await applyChoices(repository, picked, 'Uninstalled');
}

const userRemovals = (location: Location) =>
  Promise.all(agentsWithUserHooks(location).map((agent) => choiceOf(agent, () => planUserUninstall(agent), false)));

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

export async function carryOut(repository: Repository, choices: readonly HookChoice[]): Promise<InstallPlan[]> {
  const plans: InstallPlan[] = [];
  for (const choice of choices) {
    const plan = await choice.plan?.();
    if (!plan) continue;
    applyPlan(plan);
    plans.push(plan);
  }
  await repository.refresh();
  return plans;
}

/** Carries the choices out, and tells what is left to do. */
export async function applyChoices(
  repository: Repository,
  choices: readonly HookChoice[] = [],
  verb = 'Installed',
): Promise<void> {
  const plans = await carryOut(repository, choices);
  if (plans.length === 0) return;
  const notes = new Set(plans.flatMap((plan) => plan.notes));
  const names = listed(plans.map(({ target }) => nameOf(target)));
  inform([`${verb} the hooks for ${names}.`, ...notes].join(' '));
}

export const listed = (names: readonly string[]): string => new Intl.ListFormat('en').format(new Set(names));

/** Settings that cannot be read spoil only their own choice. */
export async function choiceOf(
  target: Installable,
  plan: NonNullable<HookChoice['plan']>,
  picked: boolean,
): Promise<HookChoice> {
  const label = target === 'git' ? 'Git commit hook' : nameOf(target);
  try {
    const { changes } = await plan();
    const description = noIcons(changes.map((change) => withTilde(change.path)).join(', ')) || 'installed';
    const files = changes.map(({ file, before, after }) => ({ file: fileUri(file), before, after }));
    return {
      label,
      description,
      picked,
      plan,
      preview: files.length > 0 ? () => showChanges(`${label} (preview)`, files) : undefined,
    };
  } catch (error) {
    return { label, detail: `$(warning) ${noIcons(toRemitError(error).message)}`, plan };
  }
}
