import { covers } from '../../../base/paths/match';
import { slug } from '../../../base/text/slug';
import { LIMITS } from './limits';
import { isPlan } from './plans';
import { quoted } from './suggest';
import { type Acceptance, type Contract, type Integration, INTEGRATION_FILE, type Problem, type Terms } from './types';

/** Joins the contracts of all files: named checks get their commands, and of two that share a name the first stays. */
export function combineContracts(
  contracts: Contract[],
  integration: Integration,
): { contracts: Contract[]; problems: Problem[] } {
  const kept = new Map<string, Contract>();
  const problems: Problem[] = [];
  const completePlan = planCompleter(integration);
  for (const contract of contracts) {
    const { file, line, terms } = contract;
    if (kept.size === LIMITS.contracts) {
      const message = `Remit reads at most ${LIMITS.contracts} contracts, and skipped the rest from here on. Delete those of done tasks.`;
      problems.push({ file, line, severity: 'error', code: 'too_many_contracts', message });
      break;
    }
    const name = storedName(terms.id);
    const first = kept.get(name);
    if (first) {
      problems.push({ file, line, severity: 'error', ...describeClash(contract, first) });
      continue;
    }
    if (isPlan(terms.id, file)) {
      kept.set(name, { ...contract, terms: completePlan(terms) });
      continue;
    }
    // Every hook call comes through here, so a contract is copied only when it changes.
    if (!terms.acceptance.some(({ kind }) => kind === 'check')) {
      kept.set(name, contract);
      continue;
    }
    const acceptance = terms.acceptance.map((item) => withCommand(item, integration));
    for (const item of acceptance) {
      if (item.kind !== 'check' || item.command !== undefined) continue;
      const { line: at = line, column, length } = contract.checkPlaces?.find((place) => place.name === item.name) ?? {};
      problems.push({
        file,
        line: at,
        column,
        length,
        severity: 'warning',
        code: 'unknown_check',
        message: describeUnknownCheck(item.name),
      });
    }
    kept.set(name, { ...contract, terms: { ...terms, acceptance } });
  }
  return { contracts: [...kept.values()], problems };
}

/** A plan knows nothing of Remit. It is accepted by the global checks, and asks to write the shared files it lists. */
function planCompleter(integration: Integration): (terms: Terms) => Terms {
  const acceptance = integration.globalChecks
    .filter((name) => Object.hasOwn(integration.checks, name))
    .map((name) => withCommand({ kind: 'check', name }, integration));
  // With no integrator there is nobody to ask.
  const shared = integration.owner ? integration.sharedArtifacts.map(({ path }) => path) : [];
  return (terms) => {
    const requestedSharedWrites = terms.exclusivePaths.filter((path) => covers(shared, path, { ignoreCase: false }));
    const exclusivePaths = terms.exclusivePaths.filter((path) => !requestedSharedWrites.includes(path));
    return { ...terms, acceptance, exclusivePaths, requestedSharedWrites };
  };
}

/** Two ids clash when this is equal: their done records would be one file on macOS and Windows. */
export function storedName(id: string): string {
  return slug(id).toLowerCase();
}

export function describeClash(contract: Contract, first: Contract): { code: string; message: string } {
  const subject = `The id ${quoted(contract.terms.id)} in ${contract.file}`;
  const place = `${first.file}:${first.line}`;
  const next = isPlan(contract.terms.id, contract.file)
    ? 'Give one of the plans another number.'
    : 'Give each contract an id of its own.';
  return contract.terms.id === first.terms.id
    ? { code: 'duplicate_id', message: `${subject} is already used at ${place}. ${next}` }
    : {
        code: 'id_collision',
        message: `${subject} would share its file and branch names with ${quoted(first.terms.id)} at ${place}. Rename one of them.`,
      };
}

export function describeUnknownCheck(name: string): string {
  return `${quoted(name)} names no check in ${INTEGRATION_FILE}, so it will not be run. Write "run:" before a command, or "review:" before something a person judges.`;
}

function withCommand(item: Acceptance, { checks }: Integration): Acceptance {
  if (item.kind !== 'check') return item;
  const command = Object.hasOwn(checks, item.name) ? checks[item.name] : undefined;
  return { kind: 'check', name: item.name, ...(command === undefined ? {} : { command }) };
}
