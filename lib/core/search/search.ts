import { memoise } from '../collections.js';
import { hookOf } from '../memory/listing.js';
import { bodyOf, type Note } from '../memory/note.js';
import { INDEX_FILE } from '../memory/paths.js';
import type { Store } from '../memory/store.js';
import { spliceText } from '../text/splice.js';
import { foldText, oneLine } from '../text/words.js';

export type Field = 'name' | 'description' | 'hook' | 'body';

export interface Match {
  readonly note: Note;
  readonly score: number;
  /** The field that shows the match best, and its text. */
  readonly field: Field;
  text(): string;
}

interface Searchable {
  readonly note: Note;
  readonly folded: Readonly<Record<Field, string>>;
  readonly hook: string;
  readonly body: string;
}

const WEIGHTS: Readonly<Record<Field, number>> = { name: 8, description: 5, hook: 4, body: 1 };
const FIELDS = Object.keys(WEIGHTS) as Field[];
const MAX_TERMS = 16;
const MAX_COUNTED = 8;

/** Words in any order; double quotes keep a phrase together. */
export function termsOf(query: string): string[] {
  const terms = [...foldText(query).matchAll(/"([^"]+)"|[^\s"、。]+/g)].map(([word, phrase]) =>
    // The comma or question mark of a typed sentence is not part of its word.
    phrase ? oneLine(phrase) : word.replace(/(?<=[\p{L}\p{N}])[,;?!.]$/u, ''),
  );
  return [...new Set(terms.filter(Boolean))].slice(0, MAX_TERMS);
}

/** A phrase is found across a line break too. */
function foldProse(text: string): string {
  return foldText(text.replace(/\s\s+|[^\S ]/g, ' '));
}

const foldedNote = memoise((note: Note) => ({
  name: foldText(`${note.name ?? ''}\n${note.file}`),
  description: foldProse(note.description ?? ''),
  body: foldProse(bodyOf(note)),
}));

const searchables = memoise((store: Store): Searchable[] => {
  const all = [...store.notes.values()].map((note): Searchable => {
    const wordings = (store.pointersTo.get(note.file) ?? []).flatMap((pointer) => {
      const listing = store.listings.get(pointer.holder);
      return listing && pointer.entry ? [[pointer.label, hookOf(listing, pointer)].filter(Boolean).join(' — ')] : [];
    });
    const hook = [...new Set(wordings)].join('\n');
    const { name, description, body } = foldedNote(note);
    return { note, hook, body: bodyOf(note), folded: { name, description, body, hook: foldProse(hook) } };
  });
  if (!store.index) return all;
  // Entries are found through their notes; the rest of the index holds facts of its own.
  const entries =
    store.listings.get(INDEX_FILE)?.pointers.flatMap(({ entry, file }) => (entry && file ? [entry] : [])) ?? [];
  const body = spliceText(
    store.index.source.text,
    entries.map(({ start, end }) => ({ start, end, insert: '' })),
  );
  return [
    ...all,
    { note: store.index, hook: '', body, folded: { name: '', description: '', hook: '', body: foldProse(body) } },
  ];
});

/** The files that hold every term. Terms match inside words too, which serves scripts without spaces. */
export function searchStore(store: Store, terms: readonly string[]): Match[] {
  if (terms.length === 0) return [];
  const phrase = terms.length > 1 ? terms.join(' ') : null;
  const matches: Match[] = [];
  for (const searchable of searchables(store)) {
    const { note, folded } = searchable;
    if (!terms.every((term) => holds(folded, term))) continue;
    let score = 0;
    let best: Field = 'body';
    let mostFound = 0;
    for (const field of FIELDS) {
      const text = folded[field];
      let found = 0;
      for (const term of terms) {
        const value = strength(text, term);
        score += WEIGHTS[field] * value;
        // The name is shown anyway, so any other field makes the better snippet.
        if (value > 0) found += field === 'name' ? 0.01 : 1;
      }
      if (phrase && text.includes(phrase)) score += WEIGHTS[field];
      if (found > mostFound) [best, mostFound] = [field, found];
    }
    matches.push({ note, score, field: best, text: () => textOf(searchable, best) });
  }
  return matches;
}

function holds({ name, description, hook, body }: Searchable['folded'], term: string): boolean {
  return body.includes(term) || name.includes(term) || description.includes(term) || hook.includes(term);
}

function textOf({ note, hook, body }: Searchable, field: Field): string {
  return { name: note.description ?? body, description: note.description ?? '', hook, body }[field];
}

/** A whole word counts for more than the start of one, and that for more than its middle. Repeats add a little. */
function strength(text: string, term: string): number {
  let best = 0;
  let times = 0;
  for (let at = text.indexOf(term); at >= 0 && times < MAX_COUNTED; at = text.indexOf(term, at + term.length)) {
    if (best < 1) best = Math.max(best, isEdge(text, at - 1) ? (isEdge(text, at + term.length) ? 1 : 0.7) : 0.3);
    times++;
  }
  return times && best * (1 + Math.log(times) / 4);
}

function isEdge(text: string, offset: number): boolean {
  return text.charCodeAt(offset) === 0x20 || !/[\p{L}\p{N}]/u.test(text.charAt(offset));
}
