import { type FSWatcher, watch } from 'node:fs';
import { basename } from 'node:path';
import { statOrNull } from './files.js';

/** Lets a reader skip a folder in which nothing has happened. */
export interface Stamps {
  /** The same for as long as the folder and the files in it are. Null where that cannot be told without looking. */
  of(folder: string): string | null;
}

export const NO_STAMPS: Stamps = { of: () => null };

/** `name` is null where the system does not say which entry changed. */
export type Listener = (folder: string, name: string | null) => void;

/** Some disks, such as network ones, accept a watch and then report nothing, so silence is trusted only this long. */
const TRUST_MS = 30_000;

/** Watches each folder from the first time that it is asked about. */
export class Watcher implements Stamps {
  readonly #watched = new Map<string, { handle: FSWatcher; ino: number; events: number }>();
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
    return entry ? `${entry.events}:${stats.mtimeMs}:${Math.floor(this.#now() / TRUST_MS)}` : null;
  }

  /** Gives the way to stop listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** For a change that was found some other way. */
  distrust(folder: string): void {
    const entry = this.#watched.get(folder);
    if (entry) entry.events = ++this.#events;
  }

  keepOnly(folders: ReadonlySet<string>): void {
    for (const folder of this.#watched.keys()) if (!folders.has(folder)) this.#drop(folder);
  }

  close(): void {
    this.keepOnly(new Set());
  }

  #start(folder: string, ino: number): { events: number } | null {
    const changed = (name: string | null, isOver: boolean): void => {
      const entry = this.#watched.get(folder);
      this.#events++;
      if (entry) entry.events = this.#events;
      if (isOver) this.#drop(folder);
      for (const listener of this.#listeners) listener(folder, name);
    };
    try {
      // The folder's own removal is reported under its own name.
      const handle = watch(folder, { persistent: false }, (_, name) => changed(name, name === basename(folder)));
      const entry = { handle: handle.on('error', () => changed(null, true)), ino, events: ++this.#events };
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
