// The `*** Begin Patch` envelope of Codex and Copilot.

interface Section {
  kind: string;
  file: string;
  body: string;
}

/** An indented header counts too, as it does for the agents, except where it is a context line of a change. */
function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let open: (Section & { start: number }) | undefined;
  const markers =
    /(?<![^\n])(?:(?<indent>[ \t]*)\*\*\* (?<kind>(?:Add|Update|Delete) File|Move to):(?<file>[^\n]*)|\*\*\* End Patch)/g;
  for (const { groups, index, 0: header } of isPatch(text) ? text.matchAll(markers) : []) {
    if (groups?.indent?.startsWith(' ') && (open?.kind === 'Update File' || open?.kind === 'Move to')) continue;
    if (open) open.body = text.slice(open.start, index);
    const [kind, file = ''] = [groups?.kind, groups?.file?.trim()];
    open = kind === undefined ? undefined : { kind, file, body: '', start: index + header.length + 1 };
    if (open && file) sections.push(open);
  }
  return sections;
}

/** The files that the envelopes in `text` add, change, delete or move, with both names of a move. */
export const patchedFiles = (text: string): string[] => sectionsOf(text).map(({ file }) => file);

/** The files that they write whole, or else delete or move another onto. The last word on a file counts. */
export function replacedFiles(text: string): { file: string; text?: string }[] {
  const last = new Map(sectionsOf(text).map((section) => [section.file, section]));
  return [...last.values()].flatMap(({ kind, file, body }) =>
    kind === 'Update File' ? [] : { file, text: kind === 'Add File' ? body.replace(/^\+/gm, '') : undefined },
  );
}

export const isPatch = (text: string): boolean => text.includes('*** Begin Patch');

/** The lines that a patch removes and adds, in all of its files. */
export function patchedText(patch: string): { old: string; new: string; moves: boolean } {
  const lines = patch.split('\n');
  const marked = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');
  return { old: marked('-'), new: marked('+'), moves: patch.includes('*** Move to:') };
}
