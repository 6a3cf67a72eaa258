import { sha256 } from '../../../base/files/hashes';
import type { Conversion } from '../../../base/git/attributes';
import { asCheckedOut, asStored, writeBlob, writeBlobFromDisk } from '../../../base/git/blobs';
import type { Location } from '../../../base/git/location';
import { absent, MODES, type TreeEntry } from '../../../base/git/trees';
import { type FileMode, isWhole, modeOf, modeTokens, joinTokens, textTokens, wholeToken } from '../rules/tokens';
import type { DiskFile } from './disk';

export const fileModeOf = ({ mode }: Pick<TreeEntry, 'mode'>): FileMode =>
  mode === MODES.link ? 'link' : mode === MODES.executable ? 'executable' : 'file';

/** Turns one file's versions into tokens and back. Tokens are of what git stores, so they compare as git does. */
export class FileForm {
  private readonly wholes = new Map<string, { stored: Buffer; onDisk?: Buffer }>();
  private lineEnd: string | undefined;

  /** `fixedMode` is set where the modes on disk mean nothing. */
  constructor(
    private readonly location: Location,
    private readonly path: string,
    private readonly conversion: Exclude<Conversion, 'auto'>,
    private readonly fixedMode: FileMode | undefined,
  ) {}

  ofStored(stored: Buffer | undefined, mode: FileMode, onDisk?: Buffer): string[] {
    if (!stored) return [];
    if (mode !== 'link' && this.conversion !== 'filter' && !stored.includes(0))
      return [...modeTokens(mode), ...textTokens(stored.toString('latin1'))];
    const token = wholeToken(sha256(stored));
    this.wholes.set(token, { stored, onDisk: onDisk ?? this.wholes.get(token)?.onDisk });
    return [...modeTokens(mode), token];
  }

  /** Give it the versions oldest first: the last one's line ends are those that it writes. */
  async ofDisk({ size, bytes, signature, mode: seen = 'file' }: Omit<DiskFile, 'at'>): Promise<string[]> {
    const mode = seen === 'link' ? seen : (this.fixedMode ?? seen);
    if (size === undefined) return [];
    if (!bytes) return [...modeTokens(mode), wholeToken(signature)];
    if (mode !== 'link' && this.conversion === 'filter')
      return this.ofStored(await asStored(this.location, this.path, bytes), mode, bytes);
    if (mode === 'link' || this.conversion === 'none' || bytes.includes(0)) return this.ofStored(bytes, mode, bytes);
    this.lineEnd = bytes.includes('\r\n') ? '\r\n' : '\n';
    return this.ofStored(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), mode);
  }

  /** False for a large file, of which the journal has no copy. */
  has(tokens: readonly string[]): boolean {
    return tokens.every((token) => !isWhole(token) || this.wholes.has(token));
  }

  /** Undefined for an absent file, and for one that it does not have. */
  stored(tokens: readonly string[]): Buffer | undefined {
    const whole = tokens.find(isWhole);
    if (whole !== undefined) return this.wholes.get(whole)?.stored;
    return tokens.length === 0 ? undefined : Buffer.from(joinTokens(tokens), 'latin1');
  }

  async toDisk(tokens: readonly string[]): Promise<Buffer | undefined> {
    const stored = this.stored(tokens);
    const known = this.wholes.get(tokens.find(isWhole) ?? '')?.onDisk;
    if (known || !stored || this.conversion === 'none' || modeOf(tokens) === 'link') return known ?? stored;
    if (this.lineEnd === undefined || tokens.some(isWhole)) return asCheckedOut(this.location, this.path, stored);
    return Buffer.from(joinTokens(tokens).replaceAll('\n', this.lineEnd), 'latin1');
  }

  /** A file that it does not have is taken from the disk. `likeId` is any id of this repository. */
  async toEntry(tokens: readonly string[], likeId: string): Promise<TreeEntry> {
    if (tokens.length === 0) return absent(this.path, likeId);
    const stored = this.stored(tokens);
    const oid = await (stored ? writeBlob(this.location, stored) : writeBlobFromDisk(this.location, this.path));
    return { path: this.path, mode: MODES[modeOf(tokens)], oid };
  }
}
