import { workingClaim } from '../../../core/callers/rules/caller';
import type { Context } from '../../../core/context';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { Repository } from '../../../hosts/editor/repository';
import { isOn } from '../../../hosts/editor/settings';
import { allowWrite } from '../../claims/lifecycle';
import type { Write } from './remedies';

/** What has no package in which to show an allowance is only remembered by the window. */
const remembered = new WeakMap<Repository, Set<string>>();

const has = (repository: Repository, key: unknown[]) => remembered.get(repository)?.has(JSON.stringify(key)) ?? false;

function remember(repository: Repository, keys: readonly unknown[][]): void {
  remembered.set(
    repository,
    new Set([...(remembered.get(repository) ?? []), ...keys.map((key) => JSON.stringify(key))]),
  );
}

const keyOf = ({ verdict, holder, path }: Judgement) => [verdict, holder.task, path];

export const isAllowed = (repository: Repository, judgement: Judgement): boolean =>
  judgement.allowed ?? has(repository, keyOf(judgement));

export function deservesWarning(repository: Repository, judgement: Judgement): boolean {
  return judgement.verdict !== 'ok' && isOn(`warnings.${judgement.verdict}`) && !isAllowed(repository, judgement);
}

export async function allow(repository: Repository, context: Context, judgements: readonly Judgement[]): Promise<void> {
  if (workingClaim(context.caller, context.snapshot)) {
    for (const judgement of judgements) await allowWrite(context, judgement);
  } else remember(repository, judgements.map(keyOf));
  await repository.refresh();
}

export const deservesLineWarning = (repository: Repository, path: string, agent: string): boolean =>
  isOn('warnings.sessions') && !has(repository, [agent, path]);

export function allowLines(repository: Repository, writes: readonly Write[]): void {
  remember(
    repository,
    writes.flatMap(({ path, saved }) => saved?.agents.map((agent) => [agent, path]) ?? []),
  );
}
