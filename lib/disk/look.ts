// A survey of hundreds of projects asks about the same folders again and again. Within one look, the disk is asked once.
import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';

export class Look {
  readonly entries = new Map<string, Stats | null>();
  readonly realPaths = new Map<string, string>();
}

let current: Look | null = null;

/** `read` must neither write nor wait. Give the same `look` again to carry on with it. */
export function inOneLook<T>(read: () => T, look = new Look()): T {
  const outer = current;
  current = look;
  try {
    return read();
  } finally {
    current = outer;
  }
}

/** The entry itself, even if it is a link. Null if there is none; any other failure throws. */
export function entryAt(path: string): Stats | null {
  let entry = current?.entries.get(path);
  if (entry !== undefined) return entry;
  entry = lstatSync(path, { throwIfNoEntry: false }) ?? null;
  current?.entries.set(path, entry);
  return entry;
}

/** As `entryAt`, but through links. */
export function targetAt(path: string): Stats | null {
  const entry = current ? entryAt(path) : undefined;
  if (entry !== undefined && !entry?.isSymbolicLink()) return entry;
  return statSync(path, { throwIfNoEntry: false }) ?? null;
}

/** Throws where the path leads nowhere. */
export function resolveLinks(path: string): string {
  if (!current) return realpathSync.native(path);
  const real = current.realPaths.get(path) ?? fromParent(path) ?? realpathSync.native(path);
  current.realPaths.set(path, real);
  return real;
}

/** Other systems also put a name into the spelling that it has on disk. */
function fromParent(path: string): string | null {
  const cut = path.lastIndexOf('/');
  const isPlain = process.platform === 'linux' && cut > 0 && !['', '.', '..'].includes(path.slice(cut + 1));
  if (!isPlain || entryAt(path)?.isSymbolicLink() !== false) return null;
  const parent = resolveLinks(path.slice(0, cut));
  return (parent === '/' ? '' : parent) + path.slice(cut);
}
