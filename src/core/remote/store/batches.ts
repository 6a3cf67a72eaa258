import { RemitError } from '../../../base/errors';
import type { Location } from '../../../base/git/location';
import { readFiles, writeCommit } from '../../../base/git/sideStore';
import { worktreesOf } from '../../../base/git/worktrees';
import { homeFolder } from '../../../base/processes/environment';
import type { TeamEvent } from '../../ledger/rules/events';
import type { Totals } from '../../ledger/rules/totals';
import { batchText, parseBatch } from '../rules/batch';
import { attachmentOf, redactEvent } from '../rules/events';
import { invalid, newer } from '../rules/failures';
import { packAttachment, unpackAttachment } from './attachments';

/** The events of one push. */
export interface Batch {
  commit: string;
  events: TeamEvent[];
}

const EVENTS_FILE = 'events.json';

/** Makes the commit for a push. The events that it gives back are exactly what other clones will read. */
export async function writeBatch(
  location: Location,
  parent: string | undefined,
  events: readonly TeamEvent[],
): Promise<Batch> {
  const roots = [...worktreesOf(location)].map(({ root }) => [root, '.'] as const);
  const folders = [...roots, [homeFolder(), '~'] as const]
    .filter(([folder]) => folder.length > 1)
    .sort(([a], [b]) => b.length - a.length);
  const text = batchText(
    events.map((event) => redactEvent(event, folders, process.env)),
    crypto.randomUUID(),
  );
  const parsed = parseBatch(text);
  if ('problem' in parsed) {
    throw new RemitError('input', 'not_shareable', `This cannot be sent to the team: ${parsed.problem}.`);
  }
  const attachments = events
    .flatMap((event) => attachmentOf(event) ?? [])
    .flatMap((attachment) => packAttachment(location, attachment));
  const files = new Map<string, string | Uint8Array>([[EVENTS_FILE, text], ...attachments]);
  return { commit: await writeCommit(location, parent, files), events: parsed.events };
}

/** Throws unless every commit is valid: to skip one could grant a claim twice. */
export async function readBatches(location: Location, remote: string, commits: readonly string[]): Promise<Batch[]> {
  const files = await readFiles(
    location,
    commits.map((commit) => `${commit}:${EVENTS_FILE}`),
  );
  return commits.map((commit, index) => {
    const parsed = parseBatch(files[index]?.toString() ?? '');
    if ('events' in parsed) return { commit, events: parsed.events };
    throw parsed.isNewer ? newer(remote, parsed.problem) : invalid(remote, commit, parsed.problem);
  });
}

/** Unpacks the packages and handoffs of the tasks that are claimed. Those of finished work stay in the store. */
export async function unpackBatches(location: Location, batches: readonly Batch[], { claims }: Totals): Promise<void> {
  const live = new Set(claims.map(({ task }) => task));
  for (const { commit, events } of batches) {
    for (const attachment of events.flatMap((event) => attachmentOf(event) ?? [])) {
      if (live.has(attachment.task)) await unpackAttachment(location, attachment, commit);
    }
  }
}
