import fs from 'node:fs';
import { holdsSecret } from '../../../base/text/secrets';
import type { DeliveryPackage } from '../rules/format';

/** One is enough to flag a patch, and a list of millions would not fit in a package. */
const MOST_SECRETS = 1000;

/** Where a patch adds a line of text that looks like a secret. */
export async function findSecrets(patchFile: string): Promise<DeliveryPackage['secrets']> {
  const found: DeliveryPackage['secrets'] = [];
  let path = '';
  let line = 0;
  let inHunk = false;
  for await (const texts of linesOf(patchFile)) {
    for (const text of texts) {
      if (text.startsWith('diff --git ')) inHunk = false;
      else if (text.startsWith('@@ ')) [inHunk, line] = [true, Number(/\+(\d+)/.exec(text)?.[1])];
      else if (!inHunk) path = text.startsWith('+++ ') ? nameIn(text) : path;
      else if (text.startsWith(' ')) line++;
      else if (text.startsWith('+')) {
        if (holdsSecret(text) && found.push({ path, line }) === MOST_SECRETS) return found;
        line++;
      }
    }
  }
  return found;
}

const LONGEST_LINE = 16 << 20;

/** Lines as git counts them, which a carriage return does not end. The end of an enormous one is left out. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  let open = '';
  for await (const chunk of fs.createReadStream(file, { encoding: 'utf8', highWaterMark: 1 << 20 })) {
    const [first = '', ...others] = (chunk as string).split('\n');
    const lines = [open.length < LONGEST_LINE ? open + first : open, ...others];
    open = lines.pop() ?? '';
    yield lines;
  }
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes an odd name as C would, and puts a tab after one that holds a space. */
function nameIn(header: string): string {
  const name = header.slice('+++ '.length).replace(/\t$/, '');
  if (!name.startsWith('"')) return name.slice('b/'.length);
  return name
    .slice('"b/'.length, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
