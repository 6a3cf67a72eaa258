import { compile } from '../../../base/paths/glob';
import { comparable, type PathOptions } from '../../../base/paths/spelling';
import { SegmentTrie } from '../../../base/paths/trie';
import { closest } from '../../../core/contracts/rules/suggest';

/** Paths are from the root, which is the empty string. A folder ends in `/`, as a path and as a name. */
export interface FileSource extends PathOptions {
  /** The names in a folder, in NFC. None if it does not exist. */
  readFolder: (folder: string) => Promise<readonly string[]>;
  isIgnored: (path: string) => boolean;
}

type Pause = () => Promise<void>;

/** Among more names than this, a slip is not worth looking for, and a list of choices is not worth reading. */
const MANY_NAMES = 500;

/** The files of a worktree. It reads only the folders that a pattern can reach, and each once: drop it when files change. */
export class FileTree {
  private readonly folders = new Map<string, Promise<readonly string[]>>();
  private readonly matches = new Map<string, boolean>();

  constructor(private readonly source: FileSource) {}

  /** The names in a folder that a person may be about to type. */
  async suggest(folder: string, typed: string): Promise<string[]> {
    const names = await this.list(folder);
    const likely = names.length > MANY_NAMES ? names.filter((name) => name.startsWith(typed)) : names;
    const all = this.isSkipped(folder);
    return likely.slice(0, MANY_NAMES).filter((name) => all || !this.isSkipped(folder + name));
  }

  async hasMatch(pattern: string, pause: Pause): Promise<boolean> {
    const found = this.matches.get(pattern) ?? (await this.search(pattern, pause));
    this.matches.set(pattern, found);
    return found;
  }

  /** The pattern with each misspelt name put right, if that makes it match. */
  async respell(pattern: string, pause: Pause): Promise<string | undefined> {
    const names = pattern.split('/');
    let folder = '';
    for (const [index, name] of names.entries()) {
      if (name === '' || /[*?{]/.test(name)) break;
      const meant = meantAmong(await this.list(folder), name);
      if (meant === undefined) return undefined;
      names[index] = meant;
      folder += `${meant}/`;
    }
    const mended = names.join('/');
    return mended !== pattern && (await this.hasMatch(mended, pause)) ? mended : undefined;
  }

  /** An ignored folder is searched only where the pattern spells its name, and so is another worktree or repository. */
  private async search(pattern: string, pause: Pause): Promise<boolean> {
    const { source } = this;
    const trie = new SegmentTrie(compile([pattern], source).included.map(({ steps }) => ({ steps, id: 0 })));
    const spelt = new Set(comparable(pattern, source).split(/[/{,}]/));
    const isSpelt = (folder: string) => spelt.has(comparable(folder, source).split('/').at(-2) ?? '');
    // An array's iterator also visits what is added on the way, which makes it the queue.
    const queue = [''];
    for (const folder of queue) {
      const names = await this.list(folder);
      if (folder && !isSpelt(folder) && names.includes('.git')) continue;
      const all = this.isSkipped(folder);
      for (const name of names) {
        await pause();
        const path = folder + name;
        const key = comparable(path, source);
        if (!name.endsWith('/')) {
          if (trie.match(key).length > 0) return true;
        } else if (trie.within(key.slice(0, -1)).length > 0 && (all || isSpelt(path) || !this.isSkipped(path))) {
          queue.push(path);
        }
      }
    }
    return false;
  }

  private isSkipped(path: string): boolean {
    return path !== '' && (/(^|\/)node_modules\//.test(path) || this.source.isIgnored(path));
  }

  private list(folder: string): Promise<readonly string[]> {
    const names = this.folders.get(folder) ?? this.source.readFolder(folder);
    this.folders.set(folder, names);
    return names;
  }
}

function meantAmong(entries: readonly string[], name: string): string | undefined {
  if (entries.includes(name) || entries.includes(`${name}/`)) return name;
  if (entries.length > MANY_NAMES) return undefined;
  // Numbered names are the next of a series far more often than slips.
  const digits = name.replace(/\D/g, '');
  const alike = entries.filter((other) => other.replace(/\D/g, '') === digits);
  return closest(
    name,
    alike.map((entry) => entry.replace(/\/$/, '')),
  );
}
