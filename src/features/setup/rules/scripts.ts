// Which of a project's named commands, such as npm scripts and make targets, can serve as checks.

export interface Script {
  /** What it runs by itself. */
  text: string;
  /** The names of the other scripts that it runs. */
  calls: string[];
}

export type Scripts = ReadonlyMap<string, Script>;

/** A check must end by itself, and must not change what it checks. Each is tried on one command. */
const NO_CHECK = [
  /no test specified|\b(nodemon|cypress open|vitest (watch|dev)|(wrangler|gen) types)\b/,
  /\s--(watch(All)?|fix|write|apply(-unsafe)?|update(-?snapshots?)?|ui|emitDeclarationOnly)(=true)?(?![\w=-]| false)/i,
  /\b(tsc|mocha|vitest|prettier|gofmt|goimports)\b.*\s-w\b|\b(jest|vitest)\b.*\s-u\b/,
  // These watch or rewrite unless they are told not to.
  /^(?!.*(\bCI=|--no-watch|--watch(All)?[= ]false)).*\b(ng|react-scripts) test\b/,
  /^(?!.*\s--(check|diff)).*(?<![\w-])(?<!install .*)(black|isort|ruff format|(cargo|go|deno) fmt)(\s|$)/,
];

/** For each kind of check, the names of a script that does all of it, best first. */
const WHOLE = {
  test: ['test', 'test:run', 'test:ci', 'test:once', 'test:all'],
  lint: ['lint', 'lint:check', 'lint:ci', 'lint:all', 'test:lint'],
  typecheck: ['typecheck', 'type:check', 'check:types', 'types:check', 'test:types', 'test:typecheck', 'types'],
  format: ['format:check', 'check:format', 'fmt:check', 'prettier:check', 'format', 'fmt'],
  check: ['check', 'check:all'],
  validate: ['validate', 'verify'],
};
const WHOLE_NAMES = new Set(Object.values(WHOLE).flat());
const PART = /^(test|lint|typecheck|check|validate|verify):/;
/** Parts that are for a person at the keyboard, need a service, or repeat another with a report. */
const SPECIAL_PART =
  /:(updates?|snapshots?|ui|open|dev|debug|staged|changed|commits?|report|cov(erage)?|bench|perf|e2e|integration|browser|smoke|live|docker|external|online|outdated|setup|prepare|clean|generate)(:|$)/;

/** The names of the scripts to propose. None of them runs another. */
export function chooseChecks(scripts: Scripts, options = { parts: true }): string[] {
  const spelt = (name: string) => name.replaceAll('-', ':');
  const named = [...scripts.keys()].filter((name) => {
    if (!/^[a-z][\w:.-]*$/.test(name)) return false;
    return WHOLE_NAMES.has(spelt(name)) || (options.parts && PART.test(spelt(name)));
  });
  const runs = new Map(named.map((name) => [name, reach(scripts, name)]));
  const commandsOf = (name: string) => [...(runs.get(name) ?? [])].flatMap((run) => commandsIn(scripts.get(run)?.text));
  const usable = named.filter((name) => {
    if ([...(runs.get(name) ?? [])].some((run) => /(^|:)(watch|fix|write)(:|$)/.test(spelt(run)))) return false;
    const commands = commandsOf(name);
    if (/^(format|fmt)$/.test(name) && !commands.some((command) => /\s(--)?check\b/.test(command))) return false;
    return !commands.some((command) => NO_CHECK.some((sign) => sign.test(command)));
  });

  const wholes = Object.values(WHOLE).flatMap((names) =>
    names.flatMap((wanted) => usable.filter((name) => spelt(name) === wanted)).slice(0, 1),
  );
  const kindOf = (name: string) => spelt(name).split(':')[0];
  // A script that gathers parts of a kind is the maintainers' own choice among them. A whole test needs no variants.
  const gathered = wholes.flatMap((whole) => [...(runs.get(whole) ?? [])].filter((name) => name !== whole));
  const settled = new Set(gathered.filter((name) => PART.test(spelt(name))).map(kindOf));
  if (wholes.some((name) => WHOLE.test.includes(spelt(name)))) settled.add('test');
  const parts = usable.filter(
    (name) => !WHOLE_NAMES.has(spelt(name)) && !SPECIAL_PART.test(spelt(name)) && !settled.has(kindOf(name)),
  );

  const chosen = new Set([...wholes, ...parts]);
  for (const name of [...chosen].reverse()) {
    if ([...chosen].some((other) => other !== name && runs.get(other)?.has(name))) chosen.delete(name);
  }
  return [...chosen];
}

/** Close enough to a shell's reading to tell which programs a script starts. */
export function commandsIn(text = ''): string[] {
  const code = text.replace(/\\\r?\n/g, ' ').replace(/^[ \t]*#.*/gm, '');
  return code.split(/[;&|\r\n]+/).flatMap((command) => command.trim().slice(0, MAX_COMMAND_LENGTH) || []);
}

const MAX_COMMAND_LENGTH = 1000;

/** A script and all that it runs. */
function reach(scripts: Scripts, name: string): Set<string> {
  const reached = new Set([name]);
  for (const next of reached) for (const call of scripts.get(next)?.calls ?? []) reached.add(call);
  return reached;
}
