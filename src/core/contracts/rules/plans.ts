// What the place of a GSD plan tells. Hooks ask here, so nothing in this file parses.

/** For `contracts` in integration.yaml. */
export const PLAN_PATTERN = '.planning/{phases,quick}/*/*-PLAN.md';
export const PLANS_FOLDER = '.planning';
/** A plan names nobody. The claim is in the name of whoever makes it. */
export const PLAN_OWNER = 'anyone';

/** The id of the plan at this path from the root; none for any other file. */
export function planId(file: string): string | undefined {
  const [, kind, folder = '', name] = /^\.planning\/(phases|quick)\/([^/]+)\/([^/]+)-PLAN\.md$/.exec(file) ?? [];
  if (name === undefined) return undefined;
  if (kind === 'quick') return name.startsWith('quick-') ? name : `quick-${name}`;
  return /^\d+$/.test(name) ? `${folder.split('-', 1).join('')}-${name}` : name;
}

/** Whether the task's contract, which is in `file`, is a plan. */
export const isPlan = (task: string, file: string): boolean => planId(file) === task;

export const summaryOf = (plan: string): string => plan.replace(/PLAN\.md$/, 'SUMMARY.md');

/** The plans among contract files, by id. Of two that share an id the first stays, as with contracts. */
export function plansAmong(files: readonly string[]): Map<string, string> {
  const plans = new Map<string, string>();
  for (const file of files) {
    const id = planId(file);
    if (id !== undefined && !plans.has(id)) plans.set(id, file);
  }
  return plans;
}
