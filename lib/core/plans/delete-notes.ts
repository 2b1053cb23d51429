import { Refusal } from '../errors.js';
import { INDEX_FILE } from '../memory/paths.js';
import type { StoreLink } from '../memory/resolver.js';
import { everyFile, type Store } from '../memory/store.js';
import { count, countMemories } from '../text/words.js';
import { dropLinks } from './link-edits.js';
import { Edits, editable, type Plan } from './plan.js';
import type { Requests } from './request.js';

/** Entries for the notes go with them. Sentences that mention them are left alone, unless `unlink` is set. */
export function planDelete(store: Store, { items, unlink }: Requests['delete']): Plan {
  const files = new Set(items);
  if (files.has(INDEX_FILE))
    throw new Refusal('bad-input', `${INDEX_FILE} is the index, not a memory. It goes only with "Delete all memory".`);
  const edits = new Edits(store);
  for (const file of files) edits.remove(editable(store, file).file);

  const doomed = everyFile(store).flatMap((note) => {
    if (files.has(note.file) || note.foreign) return [];
    const entries = store.listings.get(note.file)?.pointers.filter((pointer) => pointer.entry) ?? [];
    const links = unlink ? linksAsPointers(store, note.file) : entries;
    return links.filter((link) => link.file && files.has(link.file));
  });
  dropLinks(store, edits, doomed);
  return edits.plan(`Delete ${files.size === 1 ? items[0] : countMemories(files.size)}`);
}

/** A hub's header can hold links that are not among its pointers. */
function linksAsPointers(store: Store, file: string): StoreLink[] {
  const pointers = new Map(store.listings.get(file)?.pointers.map((pointer) => [pointer.start, pointer]));
  return (store.links.get(file) ?? []).map((link) => pointers.get(link.start) ?? link);
}

/** The index and every note. Transcripts and other files are never part of a plan. */
export function planDeleteAll(store: Store): Plan {
  const edits = new Edits(store);
  const left = everyFile(store).filter((note) => note.problem || note.foreign);
  for (const note of everyFile(store)) if (!note.problem && !note.foreign) edits.remove(note.file);
  const remarks = ['Session transcripts, and files that are not Markdown, are not touched.'];
  if (left.length > 0)
    remarks.push(`${count(left.length, 'file')} that cannot be read, or lie outside the store, will stay.`);
  return edits.plan('Delete all memory', remarks);
}

/** The cascade: these notes and those that link to them. A hub only loses its entries, so it is never taken along. */
export function withLinkingNotes(store: Store, files: readonly string[]): string[] {
  const holders = files.flatMap((file) => store.backlinks.get(file) ?? []).map((link) => link.holder);
  return [...new Set([...files, ...holders.filter((holder) => !store.listings.has(holder))])];
}
