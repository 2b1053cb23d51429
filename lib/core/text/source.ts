/** `mixed` is UTF-8 with stray Windows-1252 bytes, as left when two programs write to one file. */
export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252' | 'mixed';

/** A file's text, with its byte order mark and line ends as they are, and enough to get its bytes back. */
export interface Source {
  readonly text: string;
  readonly encoding: Encoding;
  /** Left out for UTF-8, where the text alone gives the bytes. */
  readonly bytes?: Uint8Array;
}

export const BOM = '\ufeff';

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const utf8 = new TextEncoder();
/** Bytes 0x80 to 0x9f; the rest of Windows-1252 is Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function sourceOf(text: string): Source {
  return { text, encoding: 'utf-8' };
}

export function decode(bytes: Uint8Array): Source {
  const wide = detectUtf16(bytes);
  if (wide) return { text: decodeUtf16(bytes, wide), encoding: wide, bytes };
  try {
    return sourceOf(strictUtf8.decode(bytes));
  } catch {
    const { text } = decodeLeniently(bytes);
    return { text, encoding: text.length === bytes.length ? 'windows-1252' : 'mixed', bytes };
  }
}

export function bytesOf(source: Source): Uint8Array {
  return source.bytes ?? utf8.encode(source.text);
}

/** Encodes new text for a file. What Windows-1252 cannot hold goes in as UTF-8, so nothing turns into `?`. */
export function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === 'utf-8' || encoding === 'mixed') return utf8.encode(text);
  if (encoding === 'windows-1252') return Uint8Array.from([...text].flatMap(windows1252Bytes));
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let i = 0; i < text.length; i++) view.setUint16(i * 2, text.charCodeAt(i), encoding === 'utf-16le');
  return new Uint8Array(view.buffer);
}

/** Returns a function that gives the original bytes of a range of the text. */
export function byteSlicer(source: Source): (start: number, end: number) => Uint8Array {
  const { text, bytes, encoding } = source;
  if (!bytes) return (start, end) => utf8.encode(text.slice(start, end));
  if (encoding === 'mixed') {
    const { offsets } = decodeLeniently(bytes);
    return (start, end) => bytes.subarray(offsets[start], offsets[end]);
  }
  const width = encoding === 'windows-1252' ? 1 : 2;
  return (start, end) => bytes.subarray(start * width, end * width);
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Null stands for a file that does not exist. */
export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  if (!a || !b || a === b) return a === b;
  if (a.length !== b.length) return false;
  // Four at a time, since a write compares its files several times over.
  const [x, y] = [new DataView(a.buffer, a.byteOffset), new DataView(b.buffer, b.byteOffset)];
  let at = 0;
  for (const last = a.length - 4; at <= last; at += 4) if (x.getInt32(at) !== y.getInt32(at)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

function detectUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | null {
  if (bytes.length < 2 || bytes.length % 2 === 1) return null;
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // Without a mark, the zero half of each ASCII character gives it away.
  const pairs = Math.min(bytes.length, 256) / 2;
  let lean = 0;
  for (let i = 0; i < pairs; i++) lean += Number(bytes[i * 2 + 1] === 0) - Number(bytes[i * 2] === 0);
  if (Math.abs(lean) < pairs / 3) return null;
  return lean > 0 ? 'utf-16le' : 'utf-16be';
}

function decodeUtf16(bytes: Uint8Array, encoding: 'utf-16le' | 'utf-16be'): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return textOfUnits(new Uint16Array(bytes.length / 2).map((_, i) => view.getUint16(i * 2, encoding === 'utf-16le')));
}

/** Reads UTF-8 where it is valid and Windows-1252 elsewhere. `offsets[i]` is the byte at which unit `i` starts. */
function decodeLeniently(bytes: Uint8Array): { text: string; offsets: Uint32Array } {
  const units = new Uint16Array(bytes.length);
  const offsets = new Uint32Array(bytes.length + 1);
  let count = 0;
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at] ?? 0;
    const length = sequenceLength(bytes, at);
    offsets[count] = at;
    if (length === 1) units[count++] = byte >= 0x80 && byte < 0xa0 ? WINDOWS_1252.charCodeAt(byte - 0x80) : byte;
    else
      for (const unit of strictUtf8.decode(bytes.subarray(at, at + length)).split(''))
        units[count++] = unit.charCodeAt(0);
    at += length;
  }
  offsets[count] = bytes.length;
  return { text: textOfUnits(units.subarray(0, count)), offsets };
}

/** The length of the well-formed UTF-8 sequence at `at` (RFC 3629, section 4), or 1. */
function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] ?? 0;
  if (lead < 0xc2 || lead > 0xf4) return 1;
  const length = 2 + Number(lead >= 0xe0) + Number(lead >= 0xf0);
  const second = bytes[at + 1] ?? 0;
  if ((lead === 0xe0 && second < 0xa0) || (lead === 0xed && second > 0x9f)) return 1;
  if ((lead === 0xf0 && second < 0x90) || (lead === 0xf4 && second > 0x8f)) return 1;
  for (let i = 1; i < length; i++) if (((bytes[at + i] ?? 0) & 0xc0) !== 0x80) return 1;
  return length;
}

function textOfUnits(units: Uint16Array): string {
  let text = '';
  for (let i = 0; i < units.length; i += 8192) text += String.fromCharCode(...units.subarray(i, i + 8192));
  return text;
}

function windows1252Bytes(character: string): number[] {
  const special = WINDOWS_1252.indexOf(character);
  if (special >= 0) return [0x80 + special];
  const code = character.charCodeAt(0);
  return code < 0x80 || (code >= 0xa0 && code <= 0xff) ? [code] : [...utf8.encode(character)];
}
