import {
  ANY_CHARACTER,
  ANY_NAME,
  type Character,
  codePoint,
  type Segment,
  type Sequence,
  STAR,
  toSegment,
} from '../../../base/paths/steps';

/**
 * GitLab hands a pattern to Ruby's `fnmatch`. Unlike on GitHub, only a leading slash anchors it, only a trailing slash
 * takes in a folder's files, a last `**` is one name, and brackets are a class.
 */
export function parseGitlabPattern(pattern: string): Sequence<Segment> {
  const names = (pattern.startsWith('/') ? pattern.slice(1) : `**/${pattern}`).split('/');
  const last = names.pop() ?? '';
  const folders = names.map((name) => (name === '**' ? STAR : parseName(name)));
  return last === '' ? [...folders, STAR, ANY_NAME] : [...folders, parseName(last)];
}

function parseName(text: string): Segment {
  if (!/[*?[\\]/.test(text)) return text;
  const characters = (text.match(/\[(?:\\.|[^\]\\])*\]|\\?./gsu) ?? []).map(parseCharacter);
  // A wildcard matches its own spelling, which a class must not do here. No name holds a slash.
  return toSegment(text.replaceAll('[', '[/['), characters);
}

function parseCharacter(text: string): Character | typeof STAR {
  if (text === '*') return STAR;
  if (text === '?') return ANY_CHARACTER;
  if (text === '[' || !text.startsWith('[')) return codePoint(text.replace(/^\\(?=.)/s, ''));
  const negated = /^.[!^]/.test(text);
  const members = text.slice(negated ? 2 : 1, -1).matchAll(/\\?(.)(?:-\\?(.))?/gsu);
  return { negated, ranges: Array.from(members, ([, low = '', high = low]) => [codePoint(low), codePoint(high)]) };
}
