import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../core/collections.js';
import { MAX_FOLDER_DEPTH, MAX_NOTES } from '../core/limits.js';
import { type Note, parseNote } from '../core/memory/note.js';
import { INDEX_FILE, isMarkdown } from '../core/memory/paths.js';
import { buildStore, type Skipped, type Store, type StoreFiles } from '../core/memory/store.js';
import { decode, sourceOf } from '../core/text/source.js';
import { formatNumber } from '../core/text/words.js';
import { causeOf, codeOf, isWithin, readBytes, realPath, statOrNull } from './files.js';

interface Found {
  readonly file: string;
  readonly stats: Stats;
  readonly foreign: boolean;
}

/**
 * Reads one store, parsing again only the files that have changed since the last call. It never throws: what cannot
 * be read is reported in the store. No link is followed out of `sandbox`.
 */
export function storeReader(dir: string, owner: StoreFiles['owner'], sandbox: string | null = null): () => Store {
  const read = cachingReader(dir, owner, sandbox);
  return () => {
    try {
      return read();
    } catch (error) {
      const index = unreadable(INDEX_FILE, `reading the store failed (${causeOf(error)})`);
      return buildStore({ owner, index, notes: new Map(), skipped: [], ignoreCase: false });
    }
  };
}

function cachingReader(dir: string, owner: StoreFiles['owner'], sandbox: string | null): () => Store {
  let parsed = new Map<string, { stamp: string; note: Note }>();
  let last: { skipped: string; store: Store } | undefined;
  return () => {
    const { found, skipped, failure } = walk(dir, sandbox);
    const previous = parsed;
    let changed = found.length !== previous.size;
    parsed = new Map();
    for (const entry of found) {
      const { size, mtimeMs, ctimeMs, ino } = entry.stats;
      const stamp = `${size}:${mtimeMs}:${ctimeMs}:${ino}:${entry.foreign}`;
      const known = previous.get(entry.file);
      const isCurrent = known?.stamp === stamp && !known.note.problem;
      changed ||= !isCurrent;
      parsed.set(entry.file, isCurrent ? known : { stamp, note: readNote(dir, entry) });
    }
    const skippedNow = JSON.stringify([skipped, failure]);
    if (last && !changed && last.skipped === skippedNow) return last.store;

    const notes = new Map([...parsed].map(([file, { note }]) => [file, note]));
    const index = failure ? unreadable(INDEX_FILE, failure) : (notes.get(INDEX_FILE) ?? null);
    notes.delete(INDEX_FILE);
    // Should building fail, the next call must not take the store from before these changes for current.
    last = undefined;
    last = {
      skipped: skippedNow,
      store: buildStore({ owner, index, notes, skipped, ignoreCase: ignoresCase(dir, found) }),
    };
    return last.store;
  };
}

function unreadable(file: string, problem: string, stats?: Stats): Note {
  return parseNote(file, sourceOf(''), { bytes: stats?.size ?? 0, mtimeMs: stats?.mtimeMs ?? 0, problem });
}

function readNote(dir: string, { file, stats, foreign }: Found): Note {
  try {
    const bytes = readBytes(join(dir, file)) ?? new Uint8Array();
    return parseNote(file, decode(bytes), { bytes: bytes.length, mtimeMs: stats.mtimeMs, foreign });
  } catch (error) {
    return unreadable(file, causeOf(error), stats);
  }
}

/** `failure` is why the index cannot be read although it may exist. */
function walk(dir: string, sandbox: string | null): { found: Found[]; skipped: Skipped[]; failure: string | null } {
  const found: Found[] = [];
  const skipped: Skipped[] = [];
  const top = realPath(dir);
  const visited = new Set([top]);
  let failure: string | null = null;
  const skip = (file: string, reason: string): void => {
    if (file === '' || file === INDEX_FILE)
      failure = file === '' ? `its folder cannot be listed, as ${reason}` : reason;
    else skipped.push({ file, reason });
  };

  const visitEntry = (entry: Dirent, file: string, depth: number, foreign: boolean): void => {
    const stats = statSync(join(dir, file));
    if (!stats.isDirectory() && !isMarkdown(file)) return;
    if (sandbox && entry.isSymbolicLink() && !isWithin(sandbox, realPath(join(dir, file)))) {
      skip(file, 'it is a link that leads outside --root');
      return;
    }
    if (!stats.isDirectory()) {
      if (stats.isFile()) found.push({ file, stats, foreign });
      else skip(file, 'it is a pipe, socket or device');
      return;
    }
    const real = realPath(join(dir, file));
    if (isMarkdown(file)) skip(file, 'it is a folder');
    else if (visited.has(real) || (entry.isSymbolicLink() && (isWithin(top, real) || isWithin(real, top)))) {
      skip(file, 'it is a link that leads back into the store');
    } else if (depth >= MAX_FOLDER_DEPTH) skip(file, `it is more than ${MAX_FOLDER_DEPTH} folders deep`);
    else {
      visited.add(real);
      visitFolder(file, depth + 1, !isWithin(top, real));
    }
  };

  const visitFolder = (folder: string, depth: number, foreign: boolean): void => {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(join(dir, folder), { withFileTypes: true });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') skip(folder, causeOf(error));
    }
    for (const entry of entries) {
      if (entry.name.startsWith('.') || (entry.isFile() && !isMarkdown(entry.name))) continue;
      if (found.length > MAX_NOTES + 1) return;
      const file = folder ? `${folder}/${entry.name}` : entry.name;
      try {
        visitEntry(entry, file, depth, foreign);
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') skip(file, causeOf(error));
        else if (entry.isSymbolicLink()) skip(file, 'it is a link to something that does not exist');
        else if (entry.name.includes('\ufffd')) skip(file, 'its name is not valid UTF-8');
      }
    }
  };

  visitFolder('', 0, false);
  if (found.filter(({ file }) => file !== INDEX_FILE).length > MAX_NOTES) {
    return {
      found: [],
      skipped: [],
      failure: `the store holds more than the limit of ${formatNumber(MAX_NOTES)} notes`,
    };
  }
  return { found: found.sort((a, b) => compareText(a.file, b.file)), skipped, failure };
}

function ignoresCase(dir: string, found: readonly Found[]): boolean {
  const [sample] = found;
  const respelt = sample?.file.replace(/..$/, (ending) => (ending === 'MD' ? 'md' : 'MD'));
  const isListed = found.some(({ file }) => file === respelt);
  return respelt !== undefined && !isListed && statOrNull(join(dir, respelt)) !== null;
}
