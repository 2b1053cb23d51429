import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../core/collections.js';
import { MAX_FOLDER_DEPTH, MAX_NOTES } from '../core/limits.js';
import { INDEX_FILE, isMarkdown } from '../core/memory/paths.js';
import type { Skipped } from '../core/memory/store.js';
import { formatNumber } from '../core/text/words.js';
import { causeOf, codeOf, isWithin, realPath } from './files.js';

export interface Found {
  readonly file: string;
  readonly foreign: boolean;
}

/** The names in a store. No file is opened. */
export interface Walk {
  /** In path order. */
  readonly found: readonly Found[];
  readonly skipped: readonly Skipped[];
  /** Why the index cannot be read although it may exist. */
  readonly failure: string | null;
  /** Whether anything is a link, whose target could change without a sign in the store's own folders. */
  readonly hasLinks: boolean;
}

/** No link is followed out of `sandbox`. `beforeListing` is told of each folder. */
export function walkStore(dir: string, sandbox: string | null, beforeListing: (folder: string) => void): Walk {
  const found: Found[] = [];
  const skipped: Skipped[] = [];
  const top = realPath(dir);
  const visited = new Set([top]);
  let failure: string | null = null;
  let hasLinks = false;
  const skip = (file: string, reason: string): void => {
    if (file === '' || file === INDEX_FILE)
      failure = file === '' ? `its folder cannot be listed, as ${reason}` : reason;
    else skipped.push({ file, reason });
  };

  const visitEntry = (entry: Dirent, file: string, depth: number, foreign: boolean): void => {
    if (entry.isFile()) return void found.push({ file, foreign });
    hasLinks ||= entry.isSymbolicLink();
    const stats = statSync(join(dir, file));
    if (!stats.isDirectory() && !isMarkdown(file)) return;
    if (sandbox && entry.isSymbolicLink() && !isWithin(sandbox, realPath(join(dir, file)))) {
      skip(file, 'it is a link that leads outside --root');
      return;
    }
    if (!stats.isDirectory()) {
      if (stats.isFile()) found.push({ file, foreign });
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
    beforeListing(join(dir, folder));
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
      hasLinks,
      failure: `the store holds more than the limit of ${formatNumber(MAX_NOTES)} notes`,
    };
  }
  return { found: found.sort((a, b) => compareText(a.file, b.file)), skipped, failure, hasLinks };
}
