import { gitSetting } from './config';
import type { Location } from './location';
import { gitFields } from './run';

/** What git does to a file on its way in. `auto` makes CRLF into LF, unless the file was committed with CRLF. */
export type Conversion = 'none' | 'auto' | 'text' | 'filter';

export async function conversionsOf(location: Location, paths: readonly string[]): Promise<Map<string, Conversion>> {
  const names = ['filter', 'ident', 'working-tree-encoding', 'text', 'eol'];
  const fields = await gitFields(location, ['check-attr', '-z', '--stdin', ...names], {
    input: `${paths.join('\0')}\0`,
  });
  const autocrlf = /^(input|true|yes|on|1)$/i.test(gitSetting(location, 'core.autocrlf') ?? '');
  return new Map(
    paths.map((path, index): [string, Conversion] => {
      const [filter, ident, encoding, text, eol] = names.map((_, n) => fields[(index * names.length + n) * 3 + 2]);
      const isSet = (value?: string) => value !== 'unspecified' && value !== 'unset';
      if ([filter, ident, encoding].some(isSet)) return [path, 'filter'];
      if (text === 'unset') return [path, 'none'];
      if (text === 'auto') return [path, 'auto'];
      return [path, isSet(text) || isSet(eol) ? 'text' : autocrlf ? 'auto' : 'none'];
    }),
  );
}
