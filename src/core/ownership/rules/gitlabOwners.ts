import { MAX_PATTERN_LENGTH } from '../../../base/paths/glob';
import { comparable } from '../../../base/paths/spelling';
import { CASE_SENSITIVE, type Forge, indexPatterns, type PatternIndex, TOO_LONG } from './codeowners';
import { parseGitlabPattern } from './gitlabPatterns';

interface Rule {
  pattern: string;
  /** Counted by first appearance. The rules above the first heading are section 0. */
  section: number;
  /** The text that names them. */
  owners: string;
  excludes: boolean;
}

/** A CODEOWNERS file, read by GitLab's rules: each section adds the owners of its last rule that matches. */
export class GitlabOwners {
  private readonly rules: Rule[] = [];
  private readonly owners = new Map<Rule, readonly string[]>();
  private readonly index: PatternIndex;

  constructor(text: string) {
    const read = gitlabReader();
    for (const line of text.split(/[\r\n]+/)) {
      const { rule } = read(line);
      if (rule) this.rules.push(rule);
    }
    const patterns = this.rules.map(({ pattern }) => comparable(pattern, CASE_SENSITIVE));
    this.index = indexPatterns(patterns, parseGitlabPattern, text.length);
  }

  /** In the order of the sections. An exclusion silences its whole section, wherever it stands in it. */
  ownersOf(path: string): readonly string[] {
    const deciding = new Map<number, Rule>();
    for (const id of this.index.match(comparable(path, CASE_SENSITIVE)).sort((a, b) => a - b)) {
      const rule = this.rules[id];
      if (rule && !deciding.get(rule.section)?.excludes) deciding.set(rule.section, rule);
    }
    const rules = [...deciding.values()].sort((a, b) => a.section - b.section);
    return [...new Set(rules.flatMap((rule) => this.namedBy(rule)))];
  }

  private namedBy(rule: Rule): readonly string[] {
    const owners = this.owners.get(rule) ?? ownersIn(rule.owners);
    this.owners.set(rule, owners);
    return owners;
  }
}

/** GitLab takes any line that starts so for a heading, and reads default owners up to the first odd character. */
const HEADING = /^\^?\[([^\]]*)\](?:\[[\s\d]*\])?([@\w./\s-]*)(.*)/s;
/** A role, a user or a group at any depth, or an email address. */
const OWNER = /(?<![\w@.+-])(?:@@(?:developer|maintainer|owner)s?\b|@\w[\w./-]*(?<![./])|[\w.+-]+@[\w-]+\.[\w.-]*\w)/gi;

const ownersIn = (text: string): string[] => text.match(OWNER) ?? [];

/** Reads the lines of one file in turn, since a heading bears on those below it. */
export function gitlabReader(): (line: string) => { rule?: Rule; problem?: string } {
  const sections = new Map<string, number>();
  let section = 0;
  let defaults = '';
  return (untrimmed) => {
    const line = untrimmed.trim();
    if (line === '' || line.startsWith('#')) return {};
    if (/^\^?\[/.test(line)) {
      const [, name, owners = '', rest = ''] = HEADING.exec(line) ?? [];
      if (name === undefined) return { problem: 'This heading is skipped: it lacks its "]". Add it.' };
      section = sections.get(name.toLowerCase()) ?? sections.size + 1;
      sections.set(name.toLowerCase(), section);
      defaults = owners.trim();
      return { problem: /^(#|$)/.test(rest) ? strangerIn(defaults) : BAD_HEADING };
    }
    const end = line.search(/(?<!\\)\s|$/);
    if (end > MAX_PATTERN_LENGTH) return { problem: TOO_LONG };
    if (line.startsWith('!')) {
      return end > 1 ? { rule: { pattern: line.slice(1, end), section, owners: '', excludes: true } } : {};
    }
    const named = line.slice(end).trim();
    const rule = { pattern: line.slice(0, end), section, owners: named || defaults, excludes: false };
    return { rule, problem: rule.owners === '' ? NO_OWNER : ownersProblem(named) };
  };
}

const BAD_HEADING =
  'GitLab reads only the start of this heading. Write [Name] or [Name][2], then owners with spaces between them. ' +
  'If it is a path, put "/" or "**/" before it.';
const NO_OWNER = 'This rule names no owner. Add one here or after its section\'s heading, or put "!" before the path.';

/** GitLab has no comments after a rule: one is harmless only beside an owner, and while it mentions none. */
function ownersProblem(text: string): string | undefined {
  const comment = text.search(/(?<!\S)#/);
  if (comment < 0) return strangerIn(text);
  if (comment > 0 && ownersIn(text.slice(comment)).length === 0) return strangerIn(text.slice(0, comment));
  return "GitLab reads this comment as the rule's owners. Move it to a line of its own.";
}

function strangerIn(text: string): string | undefined {
  const stranger = text.match(/\S+/g)?.find((word) => ownersIn(word).length === 0);
  if (stranger === undefined) return undefined;
  return (
    `${JSON.stringify(stranger.slice(0, 60))} is skipped: it is not an owner. Write @user, @group/subgroup, ` +
    '@@developer, @@maintainer, @@owner or an email address, and a backslash before any space in the path.'
  );
}

/**
 * GitLab's, if the text has a heading, a role or a nested group. On GitHub `[id] @ann` is a rule for a folder of that
 * name, so such a line is a heading only where a rule below it needs its default owners.
 */
export function forgeByText(text: string): Forge {
  if (!/\[|@@|@[\w.-]+\/[\w.-]+\//.test(text)) return 'github';
  let hasDefaults = false;
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    const code = line.replace(/(?<!\S)#.*/s, '').trim();
    if (/^\[[^\s\]]+\]\s+\S/.test(code)) hasDefaults = true;
    else if (/^\^?\[[^\]]+\](\[\d+\])?(\s|$)/.test(code)) return 'gitlab';
    else if (hasDefaults && /^\S+$/.test(code)) return 'gitlab';
    if (/\s@(@\w|[\w.-]+\/[\w.-]+\/\w)/.test(code)) return 'gitlab';
  }
  return 'github';
}
