import { currentBranch } from '../../base/git/branches';
import { withEntries } from '../../base/git/trees';
import { literalPattern } from '../../base/paths/patterns';
import { type Context, personName } from '../../core/context';
import { type Acceptance, NO_TERMS } from '../../core/contracts/rules/types';
import { checksOf } from '../../core/packages/rules/contents';
import { requireSafeState } from '../../core/safeState';
import type { Selection } from '../journal/choose';
import { workOfSession } from '../journal/diff';
import { assemblePackage, type PackageOptions, type PackagePlan, type SealedPackage } from './assemble';

export interface SessionDelivery extends PackageOptions, Selection {
  /** The checks. By default the global ones. */
  run?: readonly string[];
  exclude?: readonly string[];
}

/** A package of one session's lines, with no contract. It is evidence for a review: the gate needs a task. */
export async function deliverSession(context: Context, options: SessionDelivery): Promise<SealedPackage> {
  const { snapshot } = context;
  const { location, integration } = snapshot;
  await requireSafeState(location);
  const { session, head, entries, others } = await workOfSession(context, options, options.exclude);
  const { checks, globalChecks } = integration;
  const acceptance: Acceptance[] = options.run?.length
    ? options.run.map((command) => ({ kind: 'run', command }))
    : globalChecks.map((name) => ({
        kind: 'check',
        name,
        command: Object.hasOwn(checks, name) ? checks[name] : undefined,
      }));
  const paths = entries.map(({ path }) => path);
  // The title is the start of a prompt, which is nothing to send along unasked.
  const terms = {
    ...NO_TERMS,
    id: session.name,
    owner: session.name,
    acceptance,
    exclusivePaths: paths.map(literalPattern),
  };
  const plan: PackagePlan = {
    ...{ task: session.name, owner: personName(snapshot), claim: crypto.randomUUID(), terms, contractFile: '', paths },
    ...{
      target: (await currentBranch(location)) ?? null,
      base: head,
      head,
      tree: await withEntries(location, head, entries),
    },
    checks: checksOf(acceptance),
    present: others,
    verdictOf: () => ({ verdict: 'ok', allowed: false }),
    more: () => Promise.resolve({ session: session.name }),
  };
  return assemblePackage(snapshot, plan, options);
}
