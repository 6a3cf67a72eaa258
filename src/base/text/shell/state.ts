// What a shell remembers from one command to the next: its folder and its variables.
import { isRead, type ShellCommand, type ShellPlace, UNREAD } from './command';

/** A longer folder or value is no path, and a line could double it again and again. */
const LONGEST_VALUE = 4096;
const MOST_PUSHED = 64;

export class ShellState {
  /** It inherits from that of the shell around it. */
  readonly variables: Record<string, string | undefined>;
  private pushed: readonly string[];

  constructor(
    readonly place: ShellPlace,
    public cwd: string,
    outer?: ShellState,
  ) {
    this.variables = Object.create(outer?.variables ?? null) as ShellState['variables'];
    this.pushed = outer?.pushed ?? [];
  }

  /** Changes to it do not come back, as from a subshell. */
  fork(): ShellState {
    return new ShellState(this.place, this.cwd, this);
  }

  set(name: string, value: string): void {
    this.variables[name] = value.length > LONGEST_VALUE ? UNREAD : value;
  }

  valueOf(name: string): string {
    const set = this.variables[name];
    if (set !== undefined) return set;
    if (/^pwd$/i.test(name)) return this.cwd;
    if (/^(home|userprofile)$/i.test(name)) return this.place.home;
    if (/^(tmpdir|tmp|temp)$/i.test(name)) return this.place.temporary;
    // Any number serves for a name that is made up on the spot.
    return /^(\$|RANDOM|PID)$/.test(name) ? '0' : name === 'null' ? '/dev/null' : UNREAD;
  }

  /** What a command prints, for the few that lines use to make a path or a message. */
  outputOf({ program, args, cwd, input }: ShellCommand): string {
    if (program === 'pwd' || program === 'get-location') return cwd;
    if (program === 'mktemp') return this.place.temporary;
    if (program === 'date') return '0';
    if (program === 'cat' && args.length === 0) return input?.trimEnd() ?? UNREAD;
    const asksForRoot = program === 'git' && args.join(' ') === 'rev-parse --show-toplevel';
    return asksForRoot && isRead(cwd) ? this.place.rootOf(cwd) : UNREAD;
  }

  /** Follows a command that changes the folder, and tells whether it is one. With `mayFail`, a missing folder is no move. */
  changeFolder(program: string, args: readonly string[], mayFail: boolean): boolean {
    const pops = /^(popd|pop-location)$/.test(program);
    const pushes = /^(pushd|push-location)$/.test(program);
    if (!pops && !pushes && !/^(cd|chdir|sl|set-location)$/.test(program)) return false;
    const given = args.findLast((arg) => !/^-./.test(arg)) ?? (pushes ? UNREAD : this.place.home);
    const target = pops ? (this.pushed.at(-1) ?? UNREAD) : given === '-' ? this.valueOf('OLDPWD') : given;
    const folder = target.length + this.cwd.length > LONGEST_VALUE ? UNREAD : this.place.resolve(this.cwd, target);
    if (mayFail && isRead(folder) && !folder.startsWith(this.place.temporary) && !this.place.isFolder(folder))
      return true;
    if (pops || pushes) this.pushed = pops ? this.pushed.slice(0, -1) : [...this.pushed.slice(-MOST_PUSHED), this.cwd];
    this.set('OLDPWD', this.cwd);
    this.cwd = folder;
    return true;
  }
}
