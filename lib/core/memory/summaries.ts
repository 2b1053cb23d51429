import type { MemorySummary } from '../api.js';
import { compareText, memoise } from '../collections.js';
import { shorten } from '../text/words.js';
import { hookOf, type Pointer } from './listing.js';
import { type Note, writtenMs } from './note.js';
import { INDEX_FILE } from './paths.js';
import { maskSecrets, secretsIn } from './secrets.js';
import { fileAt, type Store } from './store.js';

const MAX_SUMMARY_TEXT = 2000;

/** As the index orders them, then each hub's notes, then the orphans. */
export const listMemories = memoise((store: Store): MemorySummary[] => {
  const placed = [...store.notes.values()].map((note) => {
    const pointer = store.pointersTo.get(note.file)?.[0];
    const holder = !pointer ? '2' : pointer.holder === INDEX_FILE ? '0' : `1${pointer.holder}`;
    return { note, pointer, holder, offset: pointer?.start ?? 0 };
  });
  placed.sort((a, b) => compareText(a.holder, b.holder) || a.offset - b.offset);
  return placed.map(({ note, pointer }) => keptSummaryOf(store, note, pointer));
});

/** Masking is most of the cost of a long list, and what comes from a file without secrets needs none. */
function brief(from: Note | undefined, text: string | null | undefined): string | null {
  if (!text) return null;
  return shorten(from && secretsIn(from.source).length === 0 ? text : maskSecrets(text), MAX_SUMMARY_TEXT);
}

const kept = new WeakMap<Note, { pointer: Pointer | undefined; summary: MemorySummary }>();

/** The same object for as long as it is true, so that what was made from it can be kept too. */
function keptSummaryOf(store: Store, note: Note, pointer: Pointer | undefined): MemorySummary {
  const known = kept.get(note);
  if (known && known.pointer === pointer) {
    const { reach, isHub, inbound } = known.summary;
    const isSame = reach === store.reach.get(note.file) && isHub === store.listings.has(note.file);
    if (isSame && inbound === inboundOf(store, note)) return known.summary;
  }
  const summary = summaryOf(store, note, pointer);
  kept.set(note, { pointer, summary });
  return summary;
}

function inboundOf(store: Store, { file }: Note): number {
  const backlinks = store.backlinks.get(file) ?? [];
  return backlinks.length < 2 ? backlinks.length : new Set(backlinks.map((link) => link.holder)).size;
}

function summaryOf(store: Store, note: Note, pointer: Pointer | undefined): MemorySummary {
  const listing = pointer && store.listings.get(pointer.holder);
  const holder = pointer && fileAt(store, pointer.holder);
  const label = pointer?.label;
  return {
    file: note.file,
    name: brief(note, note.name),
    description: brief(note, note.description),
    type: brief(note, note.type),
    reach: store.reach.get(note.file) ?? 'orphan',
    title: label?.includes('\\') ? brief(undefined, label.replace(/\\([^\w\s])/g, '$1')) : brief(holder, label),
    hook: brief(holder, listing && hookOf(listing, pointer)),
    section:
      pointer?.holder === INDEX_FILE
        ? brief(holder, pointer.section?.title ?? INDEX_FILE)
        : brief(undefined, pointer?.holder),
    isHub: store.listings.has(note.file),
    bytes: note.bytes,
    inbound: inboundOf(store, note),
    date: new Date(writtenMs(note)).toISOString(),
    dateSource: note.modifiedMs === null ? 'mtime' : 'modified',
  };
}
