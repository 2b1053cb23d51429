import { type FSWatcher, watch } from 'node:fs';
import { basename } from 'node:path';
import { statOrNull } from './files.js';

/** Lets a reader skip a folder in which nothing has happened. */
export interface Stamps {
  /** The same for as long as the folder and the files in it are. Null where that cannot be told without looking. */
  of(folder: string): string | null;
  /** The only entries that have changed since `of` gave this stamp. Null where that is not known. */
  touchedSince(folder: string, stamp: string): readonly string[] | null;
}

export const NO_STAMPS: Stamps = { of: () => null, touchedSince: () => null };

/** `name` is null where the system does not say which entry changed. */
export type Listener = (folder: string, name: string | null) => void;

/** Some disks, such as network ones, accept a watch and then report nothing, so silence is trusted only this long. */
const TRUST_MS = 30_000;

/** In a burst the system's queue can overflow, and it then drops changes without a word. */
const MAX_NAMED = 200;

interface Watched {
  readonly handle: FSWatcher;
  readonly ino: number;
  /** The number of its last change. */
  events: number;
  /** The number of each entry's last change. They tell all that has happened after `namedAfter`. */
  readonly names: Map<string, number>;
  namedAfter: number;
}

/** Watches each folder from the first time that it is asked about. */
export class Watcher implements Stamps {
  readonly #watched = new Map<string, Watched>();
  readonly #listeners = new Set<Listener>();
  readonly #now: () => number;
  #events = 0;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** How many changes have been seen, anywhere. */
  get events(): number {
    return this.#events;
  }

  of(folder: string): string | null {
    const stats = statOrNull(folder);
    // A watch stays with the folder that it was put on, even when another takes its name.
    if (this.#watched.get(folder)?.ino !== stats?.ino) this.#drop(folder);
    const entry = stats && (this.#watched.get(folder) ?? this.#start(folder, stats.ino));
    return entry ? `${entry.events}:${stats.mtimeMs}:${this.#period()}` : null;
  }

  touchedSince(folder: string, stamp: string): readonly string[] | null {
    if (this.of(folder) === stamp) return [];
    const [since = 0, , period] = stamp.split(':').map(Number);
    const entry = this.#watched.get(folder);
    // Only Linux has queued a change by the time that the write returns.
    if (!entry || process.platform !== 'linux' || period !== this.#period()) return null;
    if (since < entry.namedAfter || since === entry.events || this.#events - since > MAX_NAMED * 10) return null;
    return [...entry.names].flatMap(([name, event]) => (event > since ? name : []));
  }

  /** Gives the way to stop listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** For a change that was found some other way. */
  distrust(folder: string): void {
    const entry = this.#watched.get(folder);
    if (entry) this.#note(entry, null);
  }

  keepOnly(folders: ReadonlySet<string>): void {
    for (const folder of this.#watched.keys()) if (!folders.has(folder)) this.#drop(folder);
  }

  close(): void {
    this.keepOnly(new Set());
  }

  #period(): number {
    return Math.floor(this.#now() / TRUST_MS);
  }

  #note(entry: Watched, name: string | null): void {
    entry.events = ++this.#events;
    if (name !== null && entry.names.size < MAX_NAMED) entry.names.set(name, entry.events);
    else {
      entry.names.clear();
      entry.namedAfter = entry.events;
    }
  }

  #start(folder: string, ino: number): Watched | null {
    const changed = (name: string | null, isOver: boolean): void => {
      const entry = this.#watched.get(folder);
      if (entry) this.#note(entry, name);
      if (isOver) this.#drop(folder);
      for (const listener of this.#listeners) listener(folder, name);
    };
    try {
      // The folder's own removal is reported under its own name.
      const handle = watch(folder, { persistent: false }, (_, name) => changed(name, name === basename(folder)));
      handle.on('error', () => changed(null, true));
      const events = ++this.#events;
      const entry = { handle, ino, events, names: new Map(), namedAfter: events };
      this.#watched.set(folder, entry);
      return entry;
    } catch {
      return null;
    }
  }

  #drop(folder: string): void {
    this.#watched.get(folder)?.handle.close();
    this.#watched.delete(folder);
  }
}
