import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Refusal } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { isStorePath } from '../core/memory/paths.js';
import type { Change, FileTraits } from '../core/plans/plan.js';
import { amount, flag, listOf, nullable, objectOf, oneOf, optional, text, whole } from '../core/shape.js';
import { concatBytes } from '../core/text/source.js';
import { causeOf, isWithin, readBytes, realPath } from '../disk/files.js';
import { type Journal, sizeLimitOf } from './confine.js';
import { isLink } from './durable.js';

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

/** Ties together the records that one operation leaves in several journals. Each holds only its own files. */
export interface Joint {
  /** Random, and the same in all of them. */
  readonly key: string;
  /** What this store is called in a preview. */
  readonly name: string;
  /** The notes whose text went elsewhere. */
  readonly gives: readonly string[];
  /** Whether the first of `others` decides if the operation happened. */
  readonly follows: boolean;
  /** Where to look, from this journal's folder. A place counts only if its own record has the key and points back. */
  readonly others: readonly { readonly dir: string; readonly id: string }[];
}

export interface OperationRecord {
  readonly version: 1;
  readonly id: string;
  readonly label: string;
  readonly time: string;
  readonly undoes?: string;
  readonly changes: readonly RecordedChange[];
  /** The folders that the operation makes, for a rollback to remove. */
  readonly folders?: readonly string[];
  readonly joint?: Joint;
  /** See `sealOf`. Reading keeps it only if it is true. */
  readonly seal?: string;
}

const blob = nullable(objectOf<Blob>({ offset: whole, length: whole, sha256: text }));
const traits = optional(objectOf<FileTraits>({ mode: whole, mtimeMs: amount, link: optional(text) }));
const others = listOf(objectOf<Joint['others'][number]>({ dir: text, id: text }));
const joint = optional(objectOf<Joint>({ key: text, name: text, gives: listOf(text), follows: flag, others }));
const recordShape = objectOf<OperationRecord>({
  version: oneOf(1),
  id: text,
  label: text,
  time: text,
  undoes: optional(text),
  changes: listOf(objectOf<RecordedChange>({ path: text, before: blob, after: blob, traits })),
  folders: optional(listOf(text)),
  joint,
  seal: optional(text),
});

/**
 * What the disk, and no repository or archive, decides about an operation's data file. It tells a record
 * that was made here from one that arrived with the store, which may not follow a link out of it.
 */
export function sealOf(folder: string): string | undefined {
  const stats = lstatSync(join(folder, DATA_FILE), { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino}-${stats.birthtimeNs}`;
}

/** Null when there is no such file. A store in git can bring someone else's records, so none is trusted. */
export function readRecord(file: string, areas?: Journal['areas']): OperationRecord | null {
  assertNoLinks(file);
  const record = parseRecord(file);
  if (!record) return null;
  const isSealed = record.seal !== undefined && record.seal === sealOf(dirname(file));
  if (areas) {
    // A preview of settings hides most of the file, so a planted record could slip a hook past the user.
    if (isSealed && OPERATION_ID.test(record.id) && record.changes.every(({ path }) => isAbsolute(path))) return record;
    throw new Refusal('outside-store', `${file} was not recorded here, so it is not used.`);
  }
  const paths = [...record.changes.map(({ path }) => path), ...(record.folders ?? []).map((name) => `${name}/a.md`)];
  if (!OPERATION_ID.test(record.id) || !paths.every((path) => isStorePath(path, process.platform === 'win32')))
    throw new Refusal('outside-store', `${file} names a path outside its store.`);
  if (isSealed) return record;
  const dir = resolve(file, '../../..');
  return { ...record, seal: undefined, changes: record.changes.map((change) => withoutLinkOut(dir, change)) };
}

/** Only says which joint operation a record belongs to, so it needs no trust in the rest. */
export function jointKeyIn(file: string): string | undefined {
  return parseRecord(file)?.joint?.key;
}

function parseRecord(file: string): OperationRecord | null {
  let value: unknown;
  try {
    const bytes = readBytes(file, MAX_RECORD_BYTES);
    if (!bytes) return null;
    value = JSON.parse(bytes.toString('utf8'));
    return recordShape(value, 'record');
  } catch (error) {
    if (isRecord(value) && typeof value.version === 'number' && value.version > 1)
      throw new Refusal('disk', `${file} is from a later version of claude-memory-admin. Upgrade to use it.`);
    if (error instanceof Refusal) throw new Refusal('disk', `${file} is damaged: ${error.message}`);
    const fault = error instanceof SyntaxError ? 'is damaged: it is not JSON' : `cannot be read: ${causeOf(error)}`;
    throw new Refusal('disk', `${file} ${fault}.`);
  }
}

/** Looks at a file of an operation, at the operation's folder and at the trash itself. */
function assertNoLinks(file: string): void {
  const link = [dirname(dirname(file)), dirname(file), file].find(isLink);
  if (link) throw new Refusal('outside-store', `${link} is a link, so it is not read.`);
}

/** Without its link, a note comes back as the content that was saved. */
function withoutLinkOut(dir: string, change: RecordedChange): RecordedChange {
  const { path, traits } = change;
  if (traits?.link === undefined) return change;
  // Further on, `..` could follow a linked folder, and so not mean what it seems to.
  const isPlain = isStorePath(traits.link.replace(/^(?:\.\.?\/)*/, ''), process.platform === 'win32');
  const leadsTo = resolve(realPath(dirname(join(dir, path))), traits.link);
  const staysInside = isPlain && [dirname(leadsTo), leadsTo].every((place) => isWithin(dir, realPath(place)));
  return staysInside ? change : { ...change, traits: { ...traits, link: undefined } };
}

export function sha256(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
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
  assertNoLinks(file);
  const damaged = (): Refusal => new Refusal('disk', `The saved copy in ${file} is damaged.`);
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    // Ranges never overlap, so a small record cannot ask for more memory than its data takes on disk.
    let unread = stats.isFile() ? stats.size : -1;
    const read = (range: Blob | null, path: string): Uint8Array | null => {
      if (!range) return null;
      unread -= range.length;
      if (unread < 0 || range.length > sizeLimitOf(path)) throw damaged();
      const bytes = new Uint8Array(range.length);
      readSync(descriptor, bytes, 0, bytes.length, range.offset);
      if (sha256(bytes) !== range.sha256) throw damaged();
      return bytes;
    };
    return changes.map((change) => ({
      ...change,
      before: read(change.before, change.path),
      after: read(change.after, change.path),
    }));
  } finally {
    closeSync(descriptor);
  }
}
