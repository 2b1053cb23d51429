import { closeSync, openSync, readSync } from 'node:fs';

const FIRST_CHUNK = 16 * 1024;
const LATER_CHUNK = 256 * 1024;
/** A longer line, such as one that holds pasted images, is passed over. */
const MAX_LINE = 16 * 1024 * 1024;
const MAX_READ = 256 * 1024 * 1024;

/** Streams a file line by line. One that cannot be read has no lines. */
export function* linesOf(file: string): Generator<Buffer> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    let parts: Buffer[] = [];
    let length = 0;
    for (let position = 0; position < MAX_READ; ) {
      const buffer = Buffer.allocUnsafe(position === 0 ? FIRST_CHUNK : LATER_CHUNK);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
      if (chunk.length === 0) break;
      position += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        if (length <= MAX_LINE)
          yield length === 0 ? chunk.subarray(start, end) : Buffer.concat([...parts, chunk.subarray(start, end)]);
        [parts, length, start] = [[], 0, end + 1];
      }
      length += chunk.length - start;
      if (length <= MAX_LINE) parts.push(chunk.subarray(start));
    }
    if (length > 0 && length <= MAX_LINE) yield Buffer.concat(parts);
  } catch {
    return;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
