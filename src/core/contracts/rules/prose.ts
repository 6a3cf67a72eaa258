// What can be taken from a task that is written as prose.
const LONGEST_TITLE = 100;

export function asTitle(text: string): string {
  const letters = Array.from(
    text
      .slice(0, 1000)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  );
  return letters.length > LONGEST_TITLE ? `${letters.slice(0, LONGEST_TITLE - 1).join('')}…` : letters.join('');
}

/** The first heading. A comment in front matter or in a block of code is none. */
export function headingOf(text: string): string {
  const prose = text.replace(/^\s*---\r?\n[^]*?\n---/, '').replace(/^```[^]*?^```/gm, '');
  return asTitle(/^#{1,6} +(.+)/m.exec(prose)?.[1] ?? '');
}

/** The words that may be paths, in their order. Addresses and the targets of links are things to read. */
export function pathWords(text: string): string[] {
  // Only backticks show where a name with a space ends.
  const words = text
    .replace(/\]\([^()\s]*\)/g, '] ')
    .match(/(?<=`)[\w.-]+\/[\w./-]*(?: [\w.-]+)+(?:\/[\w.-]+)*\.\w+(?=`)|[^\s`"'“”‘’<>|,;，。、：（）]+/g);
  const paths = (words ?? []).filter((word) => word.length < 500 && !word.includes('://')).map(bare);
  return [...new Set(paths)].filter((word) => /[./]/.test(word) && !/[*?={}…]|(?<!\[)\.\.\.|^[$~%@-]/.test(word));
}

/** Without the marks of the sentence around it, or the number of a line. */
const bare = (word: string): string =>
  word
    .replaceAll('\\', '/')
    .replace(/^[([*]+|^@(?!\/)|[)\]*.:!?]+$/g, '')
    .replace(/(?<=\.\w+)(:|#).*/, '')
    .replace(/^\.\//, '');
