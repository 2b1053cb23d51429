import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/errors.js';
import type { Store } from '../core/memory/store.js';
import { type Catalog, discover, type StoreLocation } from '../disk/catalog.js';
import { withCheckpointed } from '../disk/checkpoints.js';
import { causeOf } from '../disk/files.js';
import type { Host } from '../disk/host.js';
import { dismissals } from '../disk/state.js';
import { storeReader } from '../disk/store-reader.js';
import { transcriptLister } from '../disk/transcripts.js';
import type { Journal } from '../journal/confine.js';
import { isInterrupted, recover } from '../journal/recover.js';
import { REFILL_MS } from '../journal/watch.js';

/** What is on the machine at one moment, apart from the stores' own files. */
export interface Survey extends Catalog {
  readonly dismissed: ReadonlyMap<string, ReadonlySet<string>>;
}

/** One store, read just now. */
export interface OpenStore {
  readonly location: StoreLocation;
  readonly survey: Survey;
  readonly store: Store;
  readonly journal: Journal;
  /** Why a half-made change is still there. */
  readonly unrecovered: string | null;
}

/** The way into the disk for every action. It holds only caches, so each call sees the disk as it is. */
export class Workspace {
  readonly host: Host;
  readonly #listTranscripts = transcriptLister();
  readonly #readers = new Map<string, () => Store>();

  constructor(host: Host) {
    this.host = host;
  }

  survey(): Survey {
    const catalog = discover(this.host, this.#listTranscripts);
    return { ...catalog, stores: withCheckpointed(this.host, catalog.stores), dismissed: dismissals(this.host) };
  }

  async open(location: StoreLocation, survey: Survey): Promise<OpenStore> {
    const journal = { dir: location.realDir, host: this.host };
    const unrecovered = await this.recover(location);
    const owner = location.kind.startsWith('agent-') ? 'subagent' : 'session';
    const key = `${owner}:${location.realDir}`;
    const read = this.#readers.get(key) ?? storeReader(location.realDir, owner, this.host.sandbox);
    this.#readers.set(key, read);
    let store = read();
    // An index that was emptied this instant is about to be filled, and a plan made now would miss its entries.
    for (let waited = 0; waited < REFILL_MS && this.#isBeingRewritten(store); waited += 10) {
      await sleep(10);
      store = read();
    }
    return { location, survey, store, journal, unrecovered };
  }

  #isBeingRewritten({ index }: Store): boolean {
    return index?.bytes === 0 && Math.abs(this.host.now() - index.mtimeMs) < REFILL_MS;
  }

  async openById(id: string): Promise<OpenStore> {
    const survey = this.survey();
    return this.open(locationOf(survey, id), survey);
  }

  async openAll(survey: Survey): Promise<OpenStore[]> {
    const opened: OpenStore[] = [];
    for (const location of survey.stores) opened.push(await this.open(location, survey));
    return opened;
  }

  /** Gives the reason if an interrupted change remains. One such store must not stop the others from opening. */
  async recover({ realDir: dir }: StoreLocation): Promise<string | null> {
    try {
      if (!this.host.readOnly) await recover({ dir, host: this.host });
      return this.host.readOnly && isInterrupted(dir) ? 'this run may not write' : null;
    } catch (error) {
      return isInterrupted(dir) ? causeOf(error) : null;
    }
  }
}

export function locationOf(survey: Survey, id: string): StoreLocation {
  const location = survey.stores.find((store) => store.id === id);
  if (!location) throw new Refusal('not-found', `There is no store with the id ${id}.`);
  return location;
}
