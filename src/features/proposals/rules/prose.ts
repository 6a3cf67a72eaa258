const PROSE = /\.(md|markdown|mdx|txt|text|rst|adoc|asciidoc|org)$/i;
const PLAIN_PAGE = /^(changelog|changes|history|news|notes|todo|authors|contributors|readme|progress)$/i;
const STRUCTURED_TEXT = /^(cmakelists|.*requirements.*|constraints.*)\.txt$/i;

/** Whether any order of a file's lines still makes a valid file. Only such a file may get the line merge. */
export function isProse(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return PLAIN_PAGE.test(name) || (PROSE.test(name) && !STRUCTURED_TEXT.test(name));
}
