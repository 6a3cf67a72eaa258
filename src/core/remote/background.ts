// Hooks load this, so it imports nothing heavy, and `child_process` only when a sync is due.
import type { Claim } from '../ledger/rules/claim';
import type { LedgerState } from '../ledger/rules/state';
import { readHeartbeat } from '../ledger/store/heartbeats';
import type { Location, Snapshot } from '../snapshot';
import { isRenewalDue } from './rules/leases';
import { isSyncDue, isWithin } from './rules/schedule';
import { noteContact, readContact } from './store/contact';

const FETCH_AFTER_MS = 120_000;
const RETRY_AFTER_MS = 60_000;

/** For the `remit` process of a hook or an MCP server: starts `remit sync` when it is due, and does not wait for it. */
export async function syncInBackground({ location, ledger }: Snapshot): Promise<void> {
  const [, program] = process.argv;
  if (!ledger.team || !location.trusted || program === undefined) return;
  const contact = readContact(location);
  const now = new Date();
  if (isWithin(contact.startedAt, RETRY_AFTER_MS, now.getTime())) return;
  const isDue =
    isSyncDue({ ...contact, unsent: ledger.team.unsent.length }, FETCH_AFTER_MS, now.getTime()) ||
    (!contact.failure && unsentHeartbeats(location, ledger).some(({ claim, at }) => isRenewalDue(claim, at)));
  if (!isDue) return;

  const startedAt = now.toISOString();
  noteContact(location, { startedAt });
  // Where nothing can be written, as in a sandbox, a sync would fail, and every call would start another.
  if (readContact(location).startedAt !== startedAt) return;
  const { spawn } = await import('node:child_process');
  spawn(process.execPath, [program, 'sync'], { cwd: location.root, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => undefined)
    .unref();
}

/** This clone's active claims whose last activity the ledger does not know yet. */
export function unsentHeartbeats(location: Location, { claims, team }: LedgerState): { claim: Claim; at: string }[] {
  return claims
    .filter(({ clone, state }) => clone === team?.clone && state === 'active')
    .flatMap((claim) => {
      const at = readHeartbeat(location, claim.work)?.at;
      return at !== undefined && at > claim.renewedAt ? [{ claim, at }] : [];
    });
}
