import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { causeOf, entriesOf } from '../disk/files.js';
import { assertWritable, type Journal } from './confine.js';
import { isLink } from './durable.js';
import { isLegacyName } from './legacy/records.js';
import { withLock } from './lock.js';
import { OPERATION_ID, RECORD_FILE, TRASH } from './record.js';
import { resolvePending } from './recover.js';

/** What an operation, of this program or the earlier tool, can be stored as. Anything else in the trash is someone's own. */
export function trashEntries(dir: string): string[] {
  const entries = isLink(join(dir, TRASH)) ? [] : entriesOf(join(dir, TRASH));
  return entries
    .filter((entry) => (entry.isDirectory() ? OPERATION_ID.test(entry.name) : isLegacyName(entry.name)))
    .map(({ name }) => name);
}

export function sizeOfEntries(dir: string, names: readonly string[]): number {
  const paths = names.map((name) => join(dir, TRASH, name));
  const files = paths.flatMap((path) =>
    isLink(path) ? [] : [path, ...entriesOf(path).map(({ name }) => join(path, name))],
  );
  return files
    .map((file) => lstatSync(file, { throwIfNoEntry: false }))
    .reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0);
}

/** Erases entries of the trash for good. This is the one write that has no undo. */
export async function eraseEntries(journal: Journal, names: readonly string[]): Promise<void> {
  assertWritable(journal.host);
  const trash = join(journal.dir, TRASH);
  try {
    await withLock(trash, async () => {
      await resolvePending(journal);
      const present = new Set(trashEntries(journal.dir));
      for (const name of names) if (present.has(name)) erase(join(trash, name));
    });
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('disk', `Could not purge ${trash}: ${causeOf(error)}.`);
  }
}

/** The record goes last, so that copies which outlive a crash are still in the log and can be purged again. */
function erase(path: string): void {
  const contents = lstatSync(path).isDirectory() ? readdirSync(path) : [];
  for (const name of contents) if (name !== RECORD_FILE) rmSync(join(path, name), { recursive: true });
  rmSync(path, { recursive: true });
}
