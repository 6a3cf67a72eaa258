import { workingClaim } from '../../../core/callers/rules/caller';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import type { Repository } from '../../../hosts/editor/repository';
import { isOn } from '../../../hosts/editor/settings';
import { allowWrite } from '../../claims/lifecycle';

/** A window without a claim has no package in which to show an allowance, so it only remembers them. */
const withoutClaim = new WeakMap<Repository, Set<string>>();

const keyOf = ({ verdict, holder, path }: Judgement) => JSON.stringify([verdict, holder.task, path]);

export function isAllowed(repository: Repository, judgement: Judgement): boolean {
  return judgement.allowed ?? withoutClaim.get(repository)?.has(keyOf(judgement)) ?? false;
}

export function deservesWarning(repository: Repository, judgement: Judgement): boolean {
  return judgement.verdict !== 'ok' && isOn(`warnings.${judgement.verdict}`) && !isAllowed(repository, judgement);
}

export async function allow(repository: Repository, judgements: readonly Judgement[]): Promise<void> {
  const context = await repository.context();
  if (workingClaim(context.caller, context.snapshot)) {
    for (const judgement of judgements) await allowWrite(context, judgement);
  } else {
    withoutClaim.set(repository, new Set([...(withoutClaim.get(repository) ?? []), ...judgements.map(keyOf)]));
  }
  await repository.refresh();
}
