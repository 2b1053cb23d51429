import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import { isStorePath } from '../core/memory/paths.js';
import type { Change, FileTraits } from '../core/plans/plan.js';
import { amount, listOf, nullable, objectOf, oneOf, optional, text, whole } from '../core/shape.js';
import { concatBytes } from '../core/text/source.js';
import { readBytes } from '../disk/files.js';

export const TRASH = '.trash';
/** The operation in progress. The folder is renamed to the operation's id once all is done. */
export const PENDING = 'pending';
/** An operation's description has the first name until every file is changed, and the second afterwards. */
export const INTENT_FILE = 'intent.json';
export const RECORD_FILE = 'record.json';
export const DATA_FILE = 'data';
export const OPERATION_ID = /^\d{4,12}-[\da-f]{4}$/;

const MAX_RECORD_BYTES = 64 * 1024 * 1024;

/** A range of the operation's data file. */
export interface Blob {
  readonly offset: number;
  readonly length: number;
  readonly sha256: string;
}

export interface RecordedChange {
  readonly path: string;
  readonly before: Blob | null;
  readonly after: Blob | null;
  /** What the file was before. */
  readonly traits?: FileTraits;
}

export interface OperationRecord {
  readonly version: 1;
  readonly id: string;
  readonly label: string;
  readonly time: string;
  readonly undoes?: string;
  readonly changes: readonly RecordedChange[];
}

const blob = nullable(objectOf<Blob>({ offset: whole, length: whole, sha256: text }));
const traits = optional(objectOf<FileTraits>({ mode: whole, mtimeMs: amount, link: optional(text) }));
const recordShape = objectOf<OperationRecord>({
  version: oneOf(1),
  id: text,
  label: text,
  time: text,
  undoes: optional(text),
  changes: listOf(objectOf<RecordedChange>({ path: text, before: blob, after: blob, traits })),
});

/** Null when there is no such file. A store in git can bring someone else's records, so none is trusted. */
export function readRecord(file: string): OperationRecord | null {
  const bytes = readBytes(file, MAX_RECORD_BYTES);
  if (!bytes) return null;
  const record = recordShape(JSON.parse(bytes.toString('utf8')), 'record');
  if (
    !OPERATION_ID.test(record.id) ||
    !record.changes.every(({ path }) => isStorePath(path, process.platform === 'win32'))
  ) {
    throw new Refusal('outside-store', `${file} names a path outside its store.`);
  }
  return record;
}

function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Lays every old and new content end to end, so that one write and one flush make them all safe. */
export function pack(changes: readonly Change[]): { changes: RecordedChange[]; data: Uint8Array } {
  const parts: Uint8Array[] = [];
  let size = 0;
  const add = (bytes: Uint8Array | null): Blob | null => {
    if (!bytes) return null;
    parts.push(bytes);
    size += bytes.length;
    return { offset: size - bytes.length, length: bytes.length, sha256: sha256(bytes) };
  };
  const recorded = changes.map((change) => ({
    path: change.path,
    before: add(change.before),
    after: add(change.after),
    traits: change.traits,
  }));
  return { changes: recorded, data: concatBytes(parts) };
}

export function unpack(folder: string, changes: readonly RecordedChange[]): Change[] {
  const file = join(folder, DATA_FILE);
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const read = (range: Blob | null): Uint8Array | null => {
    if (!range) return null;
    const bytes = new Uint8Array(Math.min(range.length, MAX_FILE_BYTES));
    if (fstatSync(descriptor).isFile()) readSync(descriptor, bytes, 0, bytes.length, range.offset);
    if (sha256(bytes) !== range.sha256) throw new Refusal('disk', `The saved copy in ${file} is damaged.`);
    return bytes;
  };
  try {
    return changes.map((change) => ({ ...change, before: read(change.before), after: read(change.after) }));
  } finally {
    closeSync(descriptor);
  }
}
