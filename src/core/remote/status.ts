import type { Clash } from '../ledger/rules/events';
import { packageDir } from '../packages/store/packages';
import type { Location, Snapshot } from '../snapshot';
import { attachmentOf } from './rules/events';
import { withoutPassword } from './rules/failures';
import { clashText, type TeamStatus } from './rules/text';
import { whyWithheld } from './store/attachments';
import { readContact } from './store/contact';

/** How fresh this clone's view is, and what it owes the team. It starts no process. Undefined without a team. */
export function teamStatusOf({ location, ledger }: Snapshot): TeamStatus | undefined {
  const { team, claims } = ledger;
  if (!team) return undefined;
  const { syncedAt, failure } = readContact(location);
  const withheld = claims
    .filter(({ clone }) => clone === team.clone)
    .flatMap(({ task, records }) => {
      const attachment = records.flatMap((record) => attachmentOf(record) ?? []).at(-1);
      const reason = attachment && whyWithheld(location, attachment);
      if (!attachment || reason === undefined) return [];
      const [what, redo] = attachment.kind === 'deliveries' ? ['package', 'deliver'] : ['handoff', 'hand it off'];
      return {
        task,
        message: `The ${what} of ${task} stays on this machine, because ${reason}. Take that out and ${redo} again, or use a branch.`,
      };
    });
  return {
    remote: withoutPassword(team.remote),
    syncedAt,
    unsent: team.unsent.length,
    failure,
    clashes: team.clashes.map((clash) => clashView(location, clash)),
    withheld,
  };
}

export function clashView(location: Location, clash: Clash): TeamStatus['clashes'][number] {
  const { id, task, kind } = clash;
  const folder = clash.package === undefined ? undefined : packageDir(location, clash.package);
  return { id, task, kind, message: clashText(clash, folder), package: folder ?? null };
}
