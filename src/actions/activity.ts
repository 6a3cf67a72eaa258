import type { Claim } from '../model/claim';
import type { JournalEntry } from '../model/edits';
import type { Judgement } from '../model/verdict';
import { appendJournal, appendRefusals, readHeartbeat, writeHeartbeat } from '../repo/activity';
import type { Context } from './session';

type Sighting = Pick<JournalEntry, 'uncertain' | 'undone'>;

/** Notes writes that were seen, in the writer's journal and in that of each claim they fell in, and renews the lease. */
export function noteEdits(context: Context, paths: readonly string[], sighting: Sighting = {}): void {
  const { snapshot } = context;
  const own = workingClaim(context);
  const journals = new Map<string, JournalEntry[]>();
  for (const path of paths) {
    const holder = snapshot.ownership.holderOf(path);
    const holding = holder.kind === 'claimed' && holder.claim.worktree === snapshot.worktree ? holder.claim : undefined;
    for (const claim of new Set([own, holding])) {
      if (!claim) continue;
      const entries = journals.get(claim.work) ?? [];
      entries.push({ ...entryFor(context, path), ...sighting });
      journals.set(claim.work, entries);
    }
  }
  for (const [work, entries] of journals) appendJournal(snapshot.location, work, entries);
  renewLease(context);
}

export function noteRefusals(context: Context, refused: readonly Judgement[]): void {
  const refusals = refused.map(({ path, verdict, holder }) => ({
    ...entryFor(context, path),
    verdict,
    holder: holder.task,
  }));
  appendRefusals(context.snapshot.location, refusals);
}

/** `busy` marks the start or the end of an agent's writing; without it the mark stays as it is. */
export function renewLease(context: Context, busy?: boolean): void {
  const claim = workingClaim(context);
  if (!claim) return;
  const { location } = context.snapshot;
  const before = readHeartbeat(location, claim.work);
  writeHeartbeat(location, claim.work, {
    at: new Date().toISOString(),
    agent: context.session.agent ?? before?.agent,
    busy: busy ?? before?.busy,
  });
}

/** The claim under which this session writes in this worktree. */
function workingClaim({ snapshot, session }: Context): Claim | undefined {
  return !session.supersededBy && session.claim?.worktree === snapshot.worktree ? session.claim : undefined;
}

function entryFor(context: Context, path: string): JournalEntry {
  const claim = workingClaim(context);
  return {
    at: new Date().toISOString(),
    path,
    task: claim?.task ?? null,
    owner: claim?.owner ?? null,
    agent: context.session.agent,
  };
}
