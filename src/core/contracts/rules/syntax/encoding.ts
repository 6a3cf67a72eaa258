type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'utf-32le' | 'utf-32be' | 'windows-1252';

export interface Decoded {
  /** Without the byte-order mark. */
  text: string;
  encoding: Encoding;
  bom: string;
}

/** Bytes 0x80 to 0x9F. Some Node releases decode windows-1252 as Latin-1, which lacks these. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Reads text as editors and shells save it. What is not Unicode is taken for Windows-1252. */
export function decode(content: Uint8Array | string): Decoded {
  const { text, encoding } =
    typeof content === 'string' ? { text: content, encoding: 'utf-8' as const } : decodeBytes(content);
  const bom = /^\uFEFF*/.exec(text)?.[0] ?? '';
  return { text: text.slice(bom.length), encoding, bom };
}

/** The inverse of `decode`. Text that Windows-1252 cannot hold is written as UTF-8. */
export function encode({ text, encoding, bom }: Decoded): Uint8Array {
  const whole = bom + text;
  if (encoding === 'windows-1252') {
    const bytes = Array.from(whole, (char) =>
      WINDOWS_1252.includes(char) ? 0x80 + WINDOWS_1252.indexOf(char) : char.charCodeAt(0),
    );
    if (bytes.every((byte) => byte <= 0xff)) return Uint8Array.from(bytes);
  }
  if (encoding === 'utf-8' || encoding === 'windows-1252') return new TextEncoder().encode(whole);
  const wide = encoding.startsWith('utf-32');
  const units = wide ? Array.from(whole) : whole.split('');
  const view = new DataView(new ArrayBuffer(units.length * (wide ? 4 : 2)));
  units.forEach((unit, index) => {
    if (wide) view.setUint32(index * 4, unit.codePointAt(0) ?? 0, encoding.endsWith('le'));
    else view.setUint16(index * 2, unit.charCodeAt(0), encoding.endsWith('le'));
  });
  return new Uint8Array(view.buffer);
}

function decodeBytes(bytes: Uint8Array): { text: string; encoding: Encoding } {
  const encoding = detect(bytes);
  try {
    if (!encoding.startsWith('utf-32')) {
      return { text: new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes), encoding };
    }
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const point = (_: unknown, index: number) =>
      String.fromCodePoint(view.getUint32(index * 4, encoding.endsWith('le')));
    return { text: Array.from({ length: Math.ceil(bytes.length / 4) }, point).join(''), encoding };
  } catch {
    const chars = Array.from(bytes, (byte) => WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte));
    return { text: chars.join(''), encoding: 'windows-1252' };
  }
}

/** The table of YAML 1.2, section 5.2: a byte-order mark, or else the zero bytes of a first ASCII character. */
function detect([a, b, c, d]: Uint8Array): Encoding {
  const little = (a === 0xff && b === 0xfe) || b === 0;
  if (a === 0 && b === 0) return 'utf-32be';
  if (little) return c === 0 && d === 0 ? 'utf-32le' : 'utf-16le';
  return a === 0 || (a === 0xfe && b === 0xff) ? 'utf-16be' : 'utf-8';
}
