import path from 'node:path';
import { readText } from '../files/files';

export const homeFolder = (): string => process.env.HOME ?? process.env.USERPROFILE ?? '';
export const xdgGitFolder = (): string =>
  path.join(process.env.XDG_CONFIG_HOME ?? path.join(homeFolder(), '.config'), 'git');

/** A plain setting from the repository's or the user's git config, read without starting git. Includes are not followed. */
export function gitSetting(commonDir: string, section: string, key: string): string | undefined {
  const user = process.env.GIT_CONFIG_GLOBAL ?? path.join(homeFolder(), '.gitconfig');
  for (const file of [path.join(commonDir, 'config'), user, path.join(xdgGitFolder(), 'config')]) {
    const value = settingIn(file, section, key);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A section's heading, a key with its value, which a backslash may continue on the next line, or a comment. */
const ENTRY =
  /\[((?:"(?:\\.|[^"\\\n])*"|[^\]["\n])*)\]|([\w-]+)[ \t]*(?:=((?:"(?:\\[^]|[^"\\\n])*"|\\[^]|[^"\\#;\n])*))?|[#;].*/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };

export function settingIn(file: string, section: string, key: string): string | undefined {
  const content = readText(file) ?? '';
  if (!content.toLowerCase().includes(key)) return undefined;
  let current = '';
  let value: string | undefined;
  for (const [, heading, name, text = 'true'] of content.replaceAll('\r\n', '\n').matchAll(ENTRY)) {
    if (heading !== undefined) current = heading.toLowerCase();
    else if (current === section && name?.toLowerCase() === key)
      value = text.trim().replace(/\\([^])|"/g, (_, escaped: string | undefined = '') => ESCAPES[escaped] ?? escaped);
  }
  return value;
}
