const MAX_LENGTH = 48;
/** The Unicode tables are slow to load, so an ASCII id is settled without them. */
const isPlain = (text: string) => /^\w[\w.-]*$/.test(text) || /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(text);
/** Devices on Windows, with any extension, and what git refuses in a branch name. */
const RESERVED = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)|^head$|\.\.|\.$|\.lock$/i;

/**
 * A name for `id` that is safe as a file name and a git branch on every system. An ordinary id is its own slug; any
 * other ends in a hash of the whole id. Done records are stored under it, so the mapping must never change.
 */
export function slug(id: string): string {
  const text = id.normalize('NFC');
  if (text.length <= MAX_LENGTH && isPlain(text) && !RESERVED.test(text)) return text;
  const words = text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['task'];
  const stem = Array.from(words.join('-'))
    .slice(0, MAX_LENGTH - 8)
    .join('');
  return `${stem.replace(/-$/, '')}-${hash(text)}`;
}

/** FNV-1a, since loading `node:crypto` would slow every hook call. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return (value >>> 0).toString(36).padStart(7, '0');
}
