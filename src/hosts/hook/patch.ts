/**
 * Lists the files that the `*** Begin Patch` envelopes in `text` add, change, delete or move, with both names of a move.
 * An indented header counts too, as it does for the agents, except where it is a context line of a change.
 */
export function patchedFiles(text: string): string[] {
  const files: string[] = [];
  let section: string | undefined;
  const markers =
    /(?<![^\n])(?:(?<indent>[ \t]*)\*\*\* (?<kind>(?:Add|Update|Delete) File|Move to):(?<file>[^\n]*)|\*\*\* End Patch)/g;
  for (const { groups } of isPatch(text) ? text.matchAll(markers) : []) {
    if (groups?.indent?.startsWith(' ') && (section === 'Update File' || section === 'Move to')) continue;
    section = groups?.kind;
    const file = groups?.file?.trim();
    if (file) files.push(file);
  }
  return files;
}

export const isPatch = (text: string): boolean => text.includes('*** Begin Patch');

/** The lines that a patch removes and adds, in all of its files. */
export function patchedText(patch: string): { old: string; new: string; moves: boolean } {
  const lines = patch.split('\n');
  const marked = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');
  return { old: marked('-'), new: marked('+'), moves: patch.includes('*** Move to:') };
}
