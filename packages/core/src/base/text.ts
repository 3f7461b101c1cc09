/** A UTF-8 byte order mark in text that was decoded as Latin-1. */
export const LATIN1_BOM = '\xef\xbb\xbf';

/** Returns the byte order mark of `text`, which is empty if there is none, and the rest. */
export function splitBom(text = '', bom = '\ufeff'): [bom: string, rest: string] {
  return text.startsWith(bom) ? [bom, text.slice(bom.length)] : ['', text];
}

/** Returns the UTF-8 bytes of `text` as Latin-1, which maps bytes to characters one to one. */
export function toLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** The inverse of `toLatin1`. */
export function fromLatin1(text: string): string {
  return Buffer.from(text, 'latin1').toString();
}

export function detectLineEnding(content: string | Buffer): string {
  return content.includes('\r\n') ? '\r\n' : '\n';
}
