import iconv from 'iconv-lite';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'utf-32le' | 'utf-32be' | 'windows-1252';

export interface Decoded {
  /** Without the byte-order mark. */
  text: string;
  encoding: Encoding;
  bom: string;
}

/** The text, with any byte-order mark. UTF-8 does not load the library, so that a hook starts fast. */
export const textOf = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  encoding === 'utf-8' ? Buffer.from(bytes).toString() : iconv.decode(bytes, encoding, { stripBOM: false });

const bytesOf = (text: string, encoding: Encoding): Buffer =>
  encoding === 'utf-8' ? Buffer.from(text) : iconv.encode(text, encoding);

/** Reads a file that may be written back. What is not Unicode is taken for Windows-1252. */
export function decode(content: Uint8Array | string): Decoded {
  const bytes = Buffer.from(content);
  const unicode = typeof content === 'string' ? 'utf-8' : encodingOf(bytes);
  const encoding = bytesOf(textOf(bytes, unicode), unicode).equals(bytes) ? unicode : 'windows-1252';
  const text = textOf(bytes, encoding);
  const bom = /^\uFEFF*/.exec(text)?.[0] ?? '';
  return { text: text.slice(bom.length), encoding, bom };
}

/** The inverse of `decode`. Text that the encoding cannot hold is written as UTF-8. */
export function encode({ text, encoding, bom }: Decoded): Uint8Array {
  const bytes = bytesOf(bom + text, encoding);
  return textOf(bytes, encoding) === bom + text ? bytes : Buffer.from(bom + text);
}

/** The table of YAML 1.2, section 5.2: a byte-order mark, or else the zero bytes of a first ASCII character. */
function encodingOf([a, b, c, d]: Uint8Array): Encoding {
  if (a === 0 && b === 0) return 'utf-32be';
  if ((a === 0xff && b === 0xfe) || b === 0) return c === 0 && d === 0 ? 'utf-32le' : 'utf-16le';
  return a === 0 || (a === 0xfe && b === 0xff) ? 'utf-16be' : 'utf-8';
}
