// The reads that a look remembers. Each throws as Node does, except that a missing entry is null.
import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { sameItems } from '../core/collections.js';
import { isLooking, question } from './look.js';

/** Times are left out: a project's folder changes all day. */
function isSameKind(a: Stats | null, b: Stats | null): boolean {
  return a && b ? a.mode === b.mode && (a.isDirectory() || a.size === b.size) : a === b;
}

function isSameEntry(a: Dirent, b: Dirent): boolean {
  return a.name === b.name && a.isDirectory() === b.isDirectory() && a.isFile() === b.isFile();
}

/** The entry itself, even if it is a link. */
export const entryAt = question((path) => lstatSync(path, { throwIfNoEntry: false }) ?? null, isSameKind);
const throughLinks = question((path) => statSync(path, { throwIfNoEntry: false }) ?? null, isSameKind);

export function targetAt(path: string): Stats | null {
  const entry = isLooking() ? entryAt(path) : undefined;
  return entry === undefined || entry?.isSymbolicLink() ? throughLinks(path) : entry;
}

export const entriesIn = question<readonly Dirent[]>(
  // Most folders that are asked for do not exist, and an exception costs far more than this test.
  (folder) => (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []),
  (a, b) => sameItems(a, b, isSameEntry),
);

export const contentsOf = question<Buffer>(
  (path) => readFileSync(path),
  (a, b) => a.equals(b),
);

const resolvedBySystem = question<string>((path) => realpathSync.native(path), Object.is);

/** The system looks at every folder on the way, most of which a look has seen. Outside Linux it also mends the case. */
export function resolveLinks(path: string): string {
  const cut = path.lastIndexOf('/');
  const isPlain = isLooking() && process.platform === 'linux' && cut > 0 && !/\/\.{0,2}$/.test(path);
  if (!isPlain || entryAt(path)?.isSymbolicLink() !== false) return resolvedBySystem(path);
  const parent = resolveLinks(path.slice(0, cut));
  return (parent === '/' ? '' : parent) + path.slice(cut);
}
