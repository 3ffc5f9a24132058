import { isUtf8 } from 'node:buffer';

export interface Encoding {
  readonly name: 'utf8' | 'utf16le' | 'utf16be' | 'latin1';
  readonly hasByteOrderMark: boolean;
}

const BYTE_ORDER_MARK = '\uFEFF';

/** `encode` gives the same bytes back. Returns nothing for bytes that are no text. */
export function decode(bytes: Buffer): { text: string; encoding: Encoding } | undefined {
  const name = encodingOf(bytes);
  if (name.startsWith('utf16') && bytes.length % 2 === 1) return undefined;
  const text =
    name === 'utf16be' ? Buffer.from(bytes).swap16().toString('utf16le') : bytes.toString(name);
  if (text.includes('\0')) return undefined;
  const hasByteOrderMark = text.startsWith(BYTE_ORDER_MARK);
  return { text: hasByteOrderMark ? text.slice(1) : text, encoding: { name, hasByteOrderMark } };
}

export function encode(text: string, { name, hasByteOrderMark }: Encoding): Buffer {
  const marked = hasByteOrderMark ? BYTE_ORDER_MARK + text : text;
  return name === 'utf16be' ? Buffer.from(marked, 'utf16le').swap16() : Buffer.from(marked, name);
}

/** JSON starts with an ASCII character, so UTF-16 shows even without a byte-order mark. */
function encodingOf(bytes: Buffer): Encoding['name'] {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf16be';
  // Latin-1 keeps the bytes of any Windows code page apart, and that is all a comparison needs.
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}
