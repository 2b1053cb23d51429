import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, realPath } from './files.js';

export const PRIVATE_FLAG = '.private-memory';

/** Whether a store, or a note, is in a folder that holds the flag. Links are followed, so none is a way round it. */
export function isPrivate(path: string): boolean {
  for (let at = realPath(path); ; at = dirname(at)) {
    if (holdsFlag(at)) return true;
    if (dirname(at) === at) return false;
  }
}

/** A flag of any kind counts, even a broken link, and so does a disk that will not say. */
function holdsFlag(folder: string): boolean {
  try {
    return lstatSync(join(folder, PRIVATE_FLAG), { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return codeOf(error) !== 'ENOTDIR';
  }
}
