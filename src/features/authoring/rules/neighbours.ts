import type { OverlapOptions } from '../../../base/paths/overlap';
import { PathIndex } from '../../../base/paths/pathIndex';
import { storedName } from '../../../core/contracts/rules/combine';
import type { Contract } from '../../../core/contracts/rules/types';
import { type AuthoringContext, sharedPatterns } from './context';

/** One index of them all would be built in one long task. */
const CONTRACTS_PER_STEP = 50;

/** All contracts, with those of the edited text in place of the saved ones, indexed for the questions that lint asks. */
export class Neighbours {
  readonly ids: string[];
  readonly shared: string[];
  readonly options: OverlapOptions;

  static async of(contracts: Contract[], context: AuthoringContext): Promise<Neighbours> {
    const byName = new Map<string, Contract>();
    const indexes = [];
    for (let from = 0; from < contracts.length; from += CONTRACTS_PER_STEP) {
      await context.pause();
      const some = contracts.slice(from, from + CONTRACTS_PER_STEP);
      for (const contract of some) {
        const name = storedName(contract.terms.id);
        if (!byName.has(name)) byName.set(name, contract);
      }
      const open = some.filter(({ terms }) => !context.isDone(terms.id));
      indexes.push(
        new PathIndex(
          open.map((value) => ({ patterns: value.terms.exclusivePaths, value })),
          context,
        ),
      );
    }
    await context.pause();
    return new Neighbours(contracts, byName, indexes, context);
  }

  private constructor(
    contracts: Contract[],
    private readonly byName: ReadonlyMap<string, Contract>,
    private readonly indexes: PathIndex<Contract>[],
    private readonly context: AuthoringContext,
  ) {
    this.ids = contracts.map(({ terms }) => terms.id);
    this.shared = sharedPatterns(context.integration, contracts);
    this.options = { ignoreCase: context.ignoreCase, disk: context.disk };
  }

  /** The open tasks that overlap the patterns, and perhaps some that do not. */
  near(patterns: readonly string[]): Contract[] {
    return this.indexes.flatMap((index) => index.near(patterns));
  }

  /** The first contract with this id, or with one that clashes with it. */
  named(id: string): Contract | undefined {
    return this.byName.get(storedName(id));
  }

  /** The shortest way by which `from` waits for `to`, with both ends. */
  chain(from: Contract, to: Contract): Contract[] | undefined {
    const cameFrom = new Map<Contract, Contract | undefined>([[from, undefined]]);
    // A map's iterator also visits what is added on the way, which makes it the queue.
    for (const contract of cameFrom.keys()) {
      if (contract === to) break;
      for (const id of contract.terms.dependsOn) {
        const next = this.named(id);
        if (next?.terms.id === id && !cameFrom.has(next) && !this.context.isDone(id)) cameFrom.set(next, contract);
      }
    }
    if (!cameFrom.has(to)) return undefined;
    const chain = [];
    for (let step: Contract | undefined = to; step; step = cameFrom.get(step)) chain.push(step);
    return chain.reverse();
  }
}
