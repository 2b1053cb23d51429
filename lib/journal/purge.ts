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

/** The regular files that an entry is or holds. No link is followed. */
export function filesOfEntry(dir: string, name: string): { path: string; size: number }[] {
  const entry = join(dir, TRASH, name);
  const paths = isLink(entry) ? [] : [entry, ...entriesOf(entry).map((inner) => join(entry, inner.name))];
  return paths.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, size: stats.size }] : [];
  });
}

export function sizeOfEntries(dir: string, names: readonly string[]): number {
  return names.flatMap((name) => filesOfEntry(dir, name)).reduce((sum, { size }) => sum + size, 0);
}

/** Erases entries of the trash for good, in order. This is the one write that has no undo. `check` runs under the lock. */
export async function eraseEntries(journal: Journal, names: readonly string[], check: () => void): Promise<void> {
  assertWritable(journal.host);
  const trash = join(journal.dir, TRASH);
  try {
    await withLock(trash, async () => {
      await resolvePending(journal);
      check();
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
