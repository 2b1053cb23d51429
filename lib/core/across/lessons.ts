import { compareText, groupBy, memoise } from '../collections.js';
import { bodyOf, type Note } from '../memory/note.js';
import { overlapsAmong, vocabularyOf } from '../memory/overlap.js';
import { isByProduct } from '../memory/paths.js';
import type { Store } from '../memory/store.js';
import type { TopicWord } from '../memory/topic-words.js';
import { oneLine } from '../text/words.js';

export interface Held {
  /** The place of its store in the list. */
  readonly store: number;
  readonly note: Note;
}

/** A body shorter than this, such as "TODO", can be the same by chance. */
const MIN_IDENTICAL = 20;

export function wordingOf({ note }: Held): string {
  return oneLine(bodyOf(note)).toLowerCase();
}

/** Reading words is most of the work, so each note's are kept for as long as it is unchanged, sharing what they can. */
export function vocabularyKeeper(): typeof vocabularyOf {
  const known = new Map<string, TopicWord>();
  const shared = (topic: TopicWord): TopicWord => {
    if (!known.has(topic.stem)) known.set(topic.stem, topic);
    return known.get(topic.stem) ?? topic;
  };
  return memoise((note: Note) => vocabularyOf(note).map(shared));
}

/** Groups of notes that say much the same, with at most one from each store. The most widespread come first. */
export function findLessons(stores: readonly Store[], wordsIn: typeof vocabularyOf): Held[][] {
  const all = stores.flatMap(({ notes, listings }, store) =>
    [...notes.values()]
      .filter((note) => !note.problem && !listings.has(note.file) && !isByProduct(note.file))
      .map((note): Held => ({ store, note })),
  );
  const groups = new Map(all.map((held) => [held.note, new Map([[held.store, held]])]));
  const unite = (first: Note, second: Note): void => {
    const [small, large] = [groups.get(first), groups.get(second)].sort((a, b) => (a?.size ?? 0) - (b?.size ?? 0));
    if (!small || !large || [...small.keys()].some((store) => large.has(store))) return;
    for (const held of small.values()) groups.set(held.note, large.set(held.store, held));
  };

  for (const [wording, [first, ...copies]] of groupBy(all, wordingOf))
    if (first && wording.length >= MIN_IDENTICAL) for (const { note } of copies) unite(first.note, note);
  const overlaps = overlapsAmong(
    all.map(({ note }) => note),
    (a, b) => all[a]?.store !== all[b]?.store,
    wordsIn,
  );
  for (const { first, second } of overlaps) unite(first, second);

  return [...new Set(groups.values())]
    .filter((group) => group.size > 1)
    .map((group) =>
      [...group.values()].sort((a, b) => bodyOf(b.note).length - bodyOf(a.note).length || a.store - b.store),
    )
    .sort((a, b) => b.length - a.length || compareText(a[0]?.note.file ?? '', b[0]?.note.file ?? ''));
}
