import {
  applyPlan,
  installedTargets,
  type InstallPlan,
  planInstall,
  planUninstall,
} from '../../actions/install/install';
import { planSetup } from '../../actions/install/setUp';
import type { Location } from '../../actions/snapshot';
import { toRemitError } from '../../model/errors';
import { AGENT_SETUPS } from '../../model/install/agents';
import { AGENTS, type Target } from '../../model/install/commands';
import { inform, noIcons } from '../messages';
import type { Repository } from '../repository';
import { type Choice, pickWithPreviews } from './preview';

export interface HookChoice extends Choice {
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
  const notes = await applyChoices(
    await pickWithPreviews({ title, placeholder: 'Your other settings stay as they are', items }),
  );
  if (notes.length > 0) inform(notes.join(' '));
}

export async function uninstallHooks(repository: Repository): Promise<void> {
  const { location } = await repository.refresh();
  const installed = await installedTargets(location);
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
  const notes = await applyChoices(picked, 'Uninstalled');
  if (notes.length > 0) inform(notes.join(' '));
}

export function installChoices(
  location: Location,
  targets: readonly Target[],
  ticked: readonly Target[],
  launcher: string[],
) {
  return Promise.all(
    targets.map((target) =>
      choiceOf(target, () => planInstall(location, target, { launcher }), ticked.includes(target)),
    ),
  );
}

/** Gives the sentences that tell what was done and what is left to do. */
export async function applyChoices(choices: readonly HookChoice[] = [], verb = 'Installed'): Promise<string[]> {
  const plans: InstallPlan[] = [];
  for (const choice of choices) {
    const plan = await choice.plan?.();
    if (!plan) continue;
    applyPlan(plan);
    plans.push(plan);
  }
  if (plans.length === 0) return [];
  const names = new Intl.ListFormat('en').format(new Set(plans.map(({ target }) => nameOf(target))));
  return [`${verb} the hooks for ${names}.`, ...new Set(plans.flatMap(({ notes }) => notes))];
}

const nameOf = (target: Target): string => (target === 'git' ? 'Git' : AGENT_SETUPS[target].name);

/** Settings that cannot be read spoil only their own choice. */
async function choiceOf(target: Target, plan: () => Promise<InstallPlan>, picked: boolean): Promise<HookChoice> {
  const label = target === 'git' ? 'Git commit hook' : nameOf(target);
  try {
    const { changes } = await plan();
    const description = noIcons(changes.map(({ path }) => path).join(', ')) || 'installed';
    return { label, description, picked, plan, previews: changes };
  } catch (error) {
    return { label, detail: `$(warning) ${noIcons(toRemitError(error).message)}`, plan };
  }
}
