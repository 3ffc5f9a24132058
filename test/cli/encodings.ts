const withCrlf = (text: string) => text.replaceAll('\n', '\r\n');

/** A text as people's tools save it. */
export const SAVED_AS: Record<string, (text: string) => Buffer> = {
  'plain UTF-8': (text) => Buffer.from(text),
  'a byte-order mark': (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(withCrlf(text)),
  "PowerShell's UTF-16": (text) => Buffer.from(`\uFEFF${withCrlf(text)}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};
