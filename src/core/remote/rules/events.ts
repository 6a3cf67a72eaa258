import { maskSecrets } from '../../../base/text/secrets';
import type { EventBody, TeamEvent } from '../../ledger/rules/events';

const GRANTS = /^(claimed|amended|numbered|finished|integrating|handoff_(offered|rejected|withdrawn))$/;
const CAN_WAIT = /^(allowed|classified|proposed)$/;

/** A grant counts only when its push wins. Any other event counts at once, and is sent when the remote answers. */
export const isGrant = ({ type }: EventBody): boolean => GRANTS.test(type);

/** Such an event is made in the middle of an edit, or tells the team little. It goes with the next push. */
export const canWait = ({ type }: EventBody): boolean => CAN_WAIT.test(type);

/** The keys whose values people and agents type freely. */
const PROSE = /^(reason|summary|choice|evidence|rejected|effect|goal|note|message)$/;

/** An event as it may leave this machine. `folders` maps local folders to what stands for them. */
export function redactEvent(
  event: TeamEvent,
  folders: readonly (readonly [folder: string, standIn: string])[],
  env: Record<string, string | undefined>,
): TeamEvent {
  const clean = (text: string) =>
    folders.reduce((result, [folder, standIn]) => result.replaceAll(folder, standIn), maskSecrets(text, env));
  const cleanAll = (value: unknown): unknown =>
    typeof value === 'string' ? clean(value) : Array.isArray(value) ? value.map(cleanAll) : value;
  return JSON.parse(JSON.stringify(event), (key, value: unknown) =>
    PROSE.test(key) ? cleanAll(value) : value,
  ) as TeamEvent;
}

/** A folder of the state that travels with an event: a JSON file, whose hash the event holds, and a patch. */
export interface Attachment {
  kind: 'deliveries' | 'handoffs';
  /** The schema of the event has checked its form, so it is safe as a folder's name. */
  id: string;
  sha256: string;
  task: string;
}

export function attachmentOf(event: TeamEvent): Attachment | undefined {
  if (event.type === 'delivered')
    return { kind: 'deliveries', id: event.package, sha256: event.sha256, task: event.task };
  if (event.type === 'handoff_offered')
    return { kind: 'handoffs', id: event.handoff, sha256: event.sha256, task: event.task };
  return undefined;
}
