import { RemitError } from '../../base/errors';
import { diskFacts } from '../../base/files/diskFacts';
import { createOnce, replaceFile, storedText } from '../../base/files/files';
import { cloneIdFile, type Location, readCloneId } from '../../base/git/location';
import { findOverlap } from '../../base/paths/overlap';
import { count, some } from '../../base/text/text';
import { readRules, type Rules } from '../../core/contracts/store/contracts';
import { about, type Claim } from '../../core/ledger/rules/claim';
import type { Envelope, EventBody } from '../../core/ledger/rules/events';
import { eventFile, ledgerDir } from '../../core/ledger/store/layout';
import { allSharedArtifacts } from '../../core/ownership/rules/ownership';
import { formatNumber } from '../numbers/rules/counters';
import { highestNumber } from '../numbers/store/numbers';
import type { Fault } from './doctor';
import { outlivedClaims } from './rules/doctor';
import { asideDir, copyAside } from './store/aside';
import { type LedgerSurvey, rewriteLedger, surveyLedger } from './store/ledger';

export function* examineLedger(location: Location): Generator<Fault> {
  let clone = readCloneId(location) ?? crypto.randomUUID();
  const envelope = (): Envelope => ({
    version: 1,
    id: crypto.randomUUID(),
    at: new Date().toISOString(),
    by: 'remit doctor',
    clone,
  });
  const survey = surveyLedger(location, () => ({ ...envelope(), type: 'lost' }));
  const { history, rewrites, state } = survey;

  // Every entry of a clone's log is its own. What it received from others lies inside them.
  const known = history.findLast(({ type }) => type !== 'lost')?.clone;
  if (known !== undefined && readCloneId(location) === undefined) {
    clone = known;
    yield {
      code: 'state_damaged',
      message: "This clone's id is damaged or missing.",
      mend() {
        copyAside(location, cloneIdFile(location.stateDir));
        replaceFile(cloneIdFile(location.stateDir), storedText({ id: known }));
        return 'It was restored from the ledger.';
      },
    };
  }

  if (rewrites.length > 0) {
    yield {
      code: 'ledger_damaged',
      message: `The ledger is damaged at ${some(rewrites.map(({ file }) => file))}.`,
      mend: () => mendLedger(location, survey, envelope),
    };
  }

  if (!state.team && wasSyncing(survey)) {
    const message =
      'This clone shared its ledger, and the entry that named the remote is lost. Run "remit share REMOTE".';
    yield { code: 'team_lost', message };
  }
}

const wasSyncing = ({ history }: LedgerSurvey) =>
  history.findLast(({ type }) => ['joined', 'synced', 'left'].includes(type))?.type === 'synced';

/** The corrections come first, while the damage still keeps every writer out. So a kill at any step is safe. */
async function mendLedger(location: Location, survey: LedgerSurvey, envelope: () => Envelope): Promise<string> {
  const { history, lost, state, replayed, checkpointed } = survey;
  const rules = await readRules(location);
  const forgotten = lost.filter((seq) => seq > checkpointed).length;
  // In a team, grants come from the remote, which gives them again at the next sync.
  const isAlone = !state.team && !wasSyncing(survey);
  const outlived = isAlone ? outlivedClaims(state.claims, history, conflictIn(location, rules, state.claims)) : [];
  // The checkpoint knows that these ended. The events must say so too, should it ever be lost.
  const ended = isAlone ? replayed.claims.filter(({ id }) => !state.claims.some((claim) => claim.id === id)) : [];
  const numbers = isAlone ? await spentNumbers(location, rules, survey, forgotten) : [];
  const releases = [...outlived, ...ended].map((claim): EventBody => ({ type: 'released', ...about(claim) }));

  for (const [offset, body] of [...releases, ...numbers].entries()) {
    const file = eventFile(ledgerDir(location.stateDir), history.length + offset + 1);
    if (!createOnce(file, `${JSON.stringify({ ...envelope(), ...body })}\n`))
      throw new RemitError('environment', 'ledger_busy', 'The ledger changed during its repair. Run this again.');
  }
  rewriteLedger(location, survey);

  const sentences = [
    lost.length === 0 ? 'Nothing was lost.' : `${count(lost.length, 'event')} could not be recovered.`,
    lost.length > 0 && forgotten === 0 && 'That leaves a gap in "remit log", and the claims as they were.',
    forgotten > 0 &&
      (state.team
        ? 'Run "remit sync".'
        : 'Look at "remit status", and repeat any claim, delivery or release that is missing.'),
    outlived.length > 0 && `Released ${some(outlived.map(({ task }) => task))}, which a later claim overlaps.`,
    forgotten > 0 && numbers.length > 0 && `Each counter skips ${count(forgotten, 'number')}.`,
    `What was damaged is kept in ${asideDir(location)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function conflictIn(location: Location, { integration, contracts }: Rules, claims: readonly Claim[]) {
  const except = allSharedArtifacts(
    integration,
    [...contracts, ...claims].flatMap(({ terms }) => terms.sharedArtifacts),
  ).map(({ path }) => path);
  const options = { ignoreCase: location.ignoreCase, disk: diskFacts(location), except };
  return ({ terms: a }: Claim, { terms: b }: Claim) =>
    a.resources.some((resource) => b.resources.includes(resource)) ||
    findOverlap(a.exclusivePaths, b.exclusivePaths, options) !== undefined;
}

/** Any event that is forgotten may have given out the next number of any counter. */
async function spentNumbers(
  location: Location,
  { integration }: Rules,
  { state, replayed }: LedgerSurvey,
  forgotten: number,
): Promise<EventBody[]> {
  const declared = new Map(Object.entries(integration.counters));
  const events: EventBody[] = [];
  for (const name of new Set([...declared.keys(), ...state.counters.map((counter) => counter.name)])) {
    const [known = 0, onRecord = 0] = [state, replayed].map(
      ({ counters }) => counters.find((counter) => counter.name === name)?.last,
    );
    const counter = declared.get(name);
    const inFiles = counter && forgotten > 0 ? await highestNumber(location, counter) : 0;
    const n = Math.max(known, inFiles) + forgotten;
    if (n > onRecord)
      events.push({ type: 'numbered', counter: name, n, value: counter ? formatNumber(counter, n) : `${n}` });
  }
  return events;
}
