import { closest } from '../contracts/suggest';
import { covers } from '../paths/match';
import { comparable, type PathOptions } from '../paths/spelling';

const trees = new WeakMap<readonly string[], FileTree>();

export function fileTree(files: readonly string[]): FileTree {
  const tree = trees.get(files) ?? new FileTree(files);
  trees.set(files, tree);
  return tree;
}

/** A list of files by folder, so that a keystroke looks only at the folders that a pattern names. */
class FileTree {
  /** Folders end in `/`, as keys and as names. The root is the empty string. */
  private readonly folders = new Map<string, string[]>([['', []]]);

  constructor(files: readonly string[]) {
    for (const file of files) this.add(file.normalize('NFC'));
  }

  list(folder: string): readonly string[] {
    return this.folders.get(folder) ?? [];
  }

  hasMatch(pattern: string, options: PathOptions): boolean {
    const patterns = [pattern];
    const names = comparable(/^[^*?[{]*\//.exec(pattern.replace(/^\.\//, ''))?.[0] ?? '', options)
      .split('/')
      .slice(0, -1);
    const search = (folder: string, depth: number): boolean =>
      this.list(folder).some((name) => {
        if (depth < names.length)
          return comparable(name, options) === `${names[depth] ?? ''}/` && search(folder + name, depth + 1);
        return name.endsWith('/') ? search(folder + name, depth + 1) : covers(patterns, folder + name, options);
      });
    return search('', 0);
  }

  /** The pattern with each misspelt name put right, if that makes it match. */
  respell(pattern: string, options: PathOptions): string | undefined {
    const names = pattern.split('/');
    let folder = '';
    for (const [index, name] of names.entries()) {
      if (name === '' || /[*?{]/.test(name)) break;
      const present = this.list(folder).map((entry) => entry.replace(/\/$/, ''));
      // Numbered names are the next of a series far more often than slips.
      const digits = name.replace(/\D/g, '');
      const meant = present.includes(name)
        ? name
        : closest(
            name,
            present.filter((other) => other.replace(/\D/g, '') === digits),
          );
      if (meant === undefined) return undefined;
      names[index] = meant;
      folder += `${meant}/`;
    }
    const mended = names.join('/');
    return mended !== pattern && this.hasMatch(mended, options) ? mended : undefined;
  }

  private add(path: string): void {
    const folder = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
    if (!this.folders.has(folder)) {
      this.folders.set(folder, []);
      if (folder !== path) this.add(folder);
    }
    this.folders.get(folder)?.push(path.slice(folder.length));
  }
}
