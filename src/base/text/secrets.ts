const MASK = '[masked]';

/** Forms that are secrets wherever they stand. Each starts where a word does, so no long word is scanned twice. */
const TOKENS = [
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,40}PRIVATE KEY-----|$)/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[rs]k_(?:live|test)_)[\w-]{20,}/g,
  // Ordinary names start like these too, but hold no long run without a separator.
  /\b(?:npm_|hf_)[A-Za-z0-9]{20,}/g,
  /(?<![\w-])sk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})/g,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
];

const SECRET_NAME = /token|secret|passw(?:or)?d|passphrase|credential|(?:api|access|private)[_-]?key/;
const KEY = `(?:${SECRET_NAME.source})\\w{0,30}["']?`;

/** Forms whose first group introduces a secret. */
const INTRODUCED = [
  /(\b(?:authorization|(?:set-)?cookie)["']?[ \t]{0,9}[:=][ \t]{0,9})[^\n]+/gi,
  /(\bbearer )[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@]{1,500}(?=@)/g,
  // In "bad credentials: token: abc", the first key introduces another key and no value.
  new RegExp(
    `(${KEY}[ \\t]{0,9}[:=][ \\t]{0,9})(?!["']?\\w{0,30}${KEY}: )(?:"[^"\\n]+"|'[^'\\n]+'|[^\\s"',;]{4,})`,
    'gi',
  ),
];

/** Masks well-known tokens, credentials in headers, URLs and assignments, and the values of secret variables in `env`. */
export function maskSecrets(text: string, env: Record<string, string | undefined> = {}): string {
  const isSecret = new RegExp(SECRET_NAME, 'i');
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    isSecret.test(name) && value.length >= 8 ? [value] : [],
  );
  let masked = values.reduce((result, value) => result.replaceAll(value, MASK), text);
  for (const token of TOKENS) masked = masked.replace(token, MASK);
  for (const form of INTRODUCED) masked = masked.replace(form, `$1${MASK}`);
  return masked;
}

/** Whether a line of source holds something that can only be a secret. Assignments are too common in code to count. */
export const holdsSecret = (line: string): boolean => TOKENS.some((token) => line.search(token) >= 0);
