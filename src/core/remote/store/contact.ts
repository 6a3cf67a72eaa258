// When the remote last answered. Hooks read this, so it starts no process.
import path from 'node:path';
import { bestEffort, readStored, replaceFile, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { teamDir } from '../../../base/git/sideStore';
import type { TeamStatus } from '../rules/text';

export interface Contact extends Pick<TeamStatus, 'syncedAt' | 'failure'> {
  /** When a hook last started a sync. */
  startedAt?: string;
}
const contactFile = (location: Location) => path.join(teamDir(location), 'contact.json');

export const readContact = (location: Location): Contact => ({
  syncedAt: null,
  failure: null,
  ...readStored(contactFile(location)),
});

export function noteContact(location: Location, change: Partial<Contact>): void {
  bestEffort(() => replaceFile(contactFile(location), storedText({ ...readContact(location), ...change })));
}
