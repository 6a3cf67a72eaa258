import { recordsOf } from '../model/claim';
import { oneLine } from '../model/text';
import type { Context } from './session';

/** Something that a claim's owner must hear. `key` is the same for as long as it is the same news. */
export interface Notice {
  key: string;
  text: string;
}

/** What is new for this session's claim. Hooks ask on every call, so it starts no process and loads nothing heavy. */
export function noticesFor({ session: { claim } }: Context): Promise<Notice[]> {
  const returned =
    claim?.state === 'active' && claim.reason !== undefined ? recordsOf(claim, 'returned').at(-1) : undefined;
  return Promise.resolve(
    returned
      ? [
          {
            key: returned.id,
            text: oneLine(`${returned.by} returned the delivery of ${returned.task}: ${returned.reason}`),
          },
        ]
      : [],
  );
}
