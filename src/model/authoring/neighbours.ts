import { storedName } from '../contracts/combine';
import type { Contract } from '../contracts/types';
import { PathIndex } from '../paths/pathIndex';
import { sharedPatterns, type AuthoringContext } from './context';

/** All contracts, with those of the edited text in place of the saved ones, indexed for the questions that lint asks. */
export class Neighbours {
  readonly ids: string[];
  readonly shared: string[];
  readonly open: PathIndex<Contract>;
  private readonly byName = new Map<string, Contract>();

  constructor(
    contracts: Contract[],
    private readonly context: AuthoringContext,
  ) {
    for (const contract of contracts.toReversed()) this.byName.set(storedName(contract.terms.id), contract);
    this.ids = contracts.map(({ terms }) => terms.id);
    this.shared = sharedPatterns(context.integration, contracts);
    const open = contracts.filter(({ terms }) => !context.isDone(terms.id));
    this.open = new PathIndex(open.map((value) => ({ patterns: value.terms.exclusivePaths, value })), context);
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
