// CI runners obey `::` at the start of a line, even an indented one, and `##[` or `##vso[` anywhere in it.
import { printable } from '../../base/text/text';

const COMMAND_START = /^[\t\p{Zs}\p{Cf}]*:(?=\p{Cf}*:)|##(?=\w*\[)/gmu;

/** A space breaks each marker. One of no width would not do, since a runner's comparison may skip it. */
export const inertText = (text: string): string => printable(text).replace(COMMAND_START, '$& ');

/** The value stays the same for whoever parses it. */
export const inertJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f]|#(?=#\w*\[)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
