import path from 'node:path';
import type { default as createIgnore, Ignore } from 'ignore';
import { readText } from '../files/files';
import { homeFolder } from '../processes/environment';
import { gitSetting } from './config';
import type { Location } from './location';
import { gitNow } from './run';

/** Tells whether git's ignore files cover a path, also where git may not be started. Each file is read once, when first needed. */
export function ignoreRules(location: Location): (file: string) => boolean {
  const cache = new Map<string, Ignore>();

  function rulesOf(folder: string): Ignore {
    let rules = cache.get(folder);
    if (!rules) {
      const files = [...(folder ? [] : outerFiles(location)), path.join(location.root, folder, '.gitignore')];
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most hook calls never ask, and skip loading it.
      const ignore = require('ignore') as typeof createIgnore;
      rules = ignore({ ignoreCase: location.ignoreCase, allowRelativePaths: true });
      for (const file of files) rules.add((readText(file) ?? '').replace(/^\ufeff/, ''));
      cache.set(folder, rules);
    }
    return rules;
  }

  return (file) => {
    const segments = file.split('/');
    if (segments.includes('.git')) return true;
    // The deepest ignore file that speaks decides.
    for (let depth = segments.length - 1; depth >= 0; depth--) {
      const { ignored, unignored } = rulesOf(segments.slice(0, depth).join('/')).test(
        segments.slice(depth).join('/') || '.',
      );
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}

function outerFiles(location: Location): string[] {
  const usual = path.join(process.env.XDG_CONFIG_HOME ?? path.join(homeFolder(), '.config'), 'git', 'ignore');
  const personal = path.resolve(location.root, gitSetting(location, 'core.excludesFile', 'path') ?? usual);
  return [personal, path.join(location.commonDir, 'info', 'exclude')];
}

/** The paths that git tracks or would add. One inside a submodule or git's own folder is neither. */
export function notIgnored(location: Location, paths: readonly string[]): string[] {
  const asked = paths.filter((file) => file !== '' && !file.split('/').includes('.git'));
  if (asked.length === 0) return [];
  // This command takes no literal paths, and "./" keeps a leading colon from being read as magic.
  const options = { input: asked.map((file) => `./${file}\0`).join(''), env: { GIT_LITERAL_PATHSPECS: undefined } };
  const answer = gitNow(location, ['check-ignore', '-z', '--stdin'], options, [0, 1]);
  if (answer === undefined) return asked.length === 1 ? [] : asked.flatMap((file) => notIgnored(location, [file]));
  const ignored = new Set(answer.split('\0'));
  return asked.filter((file) => !ignored.has(`./${file}`));
}
