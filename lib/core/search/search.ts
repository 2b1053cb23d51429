import { memoise } from '../collections.js';
import { hookOf } from '../memory/listing.js';
import { bodyOf, type Note } from '../memory/note.js';
import { INDEX_FILE } from '../memory/paths.js';
import type { Store } from '../memory/store.js';
import { spliceText } from '../text/splice.js';
import { foldText, oneLine } from '../text/words.js';
import { literal } from './typos.js';

export type Field = 'name' | 'description' | 'hook' | 'body';

export interface Match {
  readonly note: Note;
  readonly score: number;
  /** The field that shows the match best, and its text. */
  readonly field: Field;
  text(): string;
}

/** Lets a search that wants only the best matches pass over the rest, and count them. */
export interface Bar {
  least: number;
  passedOver: number;
}

export type Searcher = (store: Store, bar?: Bar) => Match[];

interface Searchable {
  readonly note: Note;
  readonly folded: Readonly<Record<Field, string>>;
  readonly hook: string;
  /** Null where it is the note's own. */
  readonly body: string | null;
}

const WEIGHTS: Readonly<Record<Field, number>> = { name: 8, description: 5, hook: 4, body: 1 };
const FIELDS = Object.keys(WEIGHTS) as Field[];
const MAX_TERMS = 16;
const NOTHING = /$^/g;
const MAX_COUNTED = 8;
const ROUNDING = 1e-9;
const MAX_STRENGTH = 1 + Math.log(MAX_COUNTED) / 4;

/** Words in any order; double quotes keep a phrase together. */
export function termsOf(query: string): string[] {
  const terms = [...foldText(query).matchAll(/"([^"]+)"|[^\s"、。]+/g)].map(([word, phrase]) =>
    // The comma or question mark of a typed sentence is not part of its word.
    phrase ? oneLine(phrase) : word.replace(/(?<=[\p{L}\p{N}])[,;?!.]$/u, ''),
  );
  return [...new Set(terms.filter(Boolean))].slice(0, MAX_TERMS);
}

/** Patterns ignore case, so most text is searched as it is. Only where folding does more is a copy kept. */
function searchable(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  const folded = foldText(text);
  return folded === text.toLowerCase() ? text : folded;
}

/** A phrase is found across a line break too. */
function patternOf(term: string): RegExp {
  return new RegExp(literal(term).replaceAll(' ', '\\s+'), 'gi');
}

const foldedBody = memoise((note: Note) => searchable(bodyOf(note)));

const searchables = memoise((store: Store): Searchable[] => {
  const all = [...store.notes.values()].map((note): Searchable => {
    const wordings = (store.pointersTo.get(note.file) ?? []).flatMap((pointer) => {
      const listing = store.listings.get(pointer.holder);
      return listing && pointer.entry ? [[pointer.label, hookOf(listing, pointer)].filter(Boolean).join(' — ')] : [];
    });
    const hook = [...new Set(wordings)].join('\n');
    const name = searchable(!note.name || note.file.includes(note.name) ? note.file : `${note.name}\n${note.file}`);
    const folded = {
      name,
      description: searchable(note.description ?? ''),
      body: foldedBody(note),
      hook: searchable(hook),
    };
    return { note, hook, body: null, folded };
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
    { note: store.index, hook: '', body, folded: { name: '', description: '', hook: '', body: searchable(body) } },
  ];
});

function ofTypes(store: Store, types: readonly string[]): Searchable[] {
  const all = searchables(store);
  if (types.length === 0) return all;
  return all.filter(({ note }) => note !== store.index && types.includes(foldText(note.type ?? 'none')));
}

/** The searched text of each file that holds every term. */
export function* textsHolding(store: Store, terms: readonly string[], types: readonly string[]): Generator<string> {
  const patterns = terms.map(patternOf);
  for (const { folded } of ofTypes(store, types)) {
    if (!patterns.every((pattern) => FIELDS.some((field) => holds(folded[field], pattern)))) continue;
    for (const field of FIELDS) yield folded[field];
  }
}

/**
 * Gives the files of a store that hold every term, or with no terms its notes.
 * Terms match inside words too, which serves scripts without spaces.
 */
export function searcher(terms: readonly string[], types: readonly string[] = []): Searcher {
  const patterns = terms.map(patternOf);
  const phrase = terms.length > 1 ? patternOf(terms.join(' ')) : null;
  const lengths = terms.map(({ length }) => length);
  const bestInBody = WEIGHTS.body * (terms.length * MAX_STRENGTH + Number(phrase !== null));
  let held = 0;
  let termsInField = 0;

  /** How well the terms fit one field. `held` gains a bit for each term that is in it. */
  function scoreIn(text: string): number {
    let score = 0;
    termsInField = 0;
    for (let i = 0; i < patterns.length && text !== ''; i++) {
      const value = strength(text, patterns[i] ?? NOTHING, lengths[i] ?? 0);
      if (value === 0) continue;
      score += value;
      held |= 1 << i;
      termsInField++;
    }
    return phrase && termsInField === patterns.length && text.search(phrase) >= 0 ? score + 1 : score;
  }

  // Written out field by field: this runs for every note at each key that is typed.
  function matchOf(each: Searchable, bar?: Bar): Match | null {
    const { name, description, hook, body } = each.folded;
    held = 0;
    let score = WEIGHTS.name * scoreIn(name);
    score += WEIGHTS.description * scoreIn(description);
    const inDescription = termsInField;
    score += WEIGHTS.hook * scoreIn(hook);
    const inHook = termsInField;
    if (bar && score + bestInBody + ROUNDING < bar.least) {
      if (patterns.every((pattern, i) => held & (1 << i) || holds(body, pattern))) bar.passedOver++;
      return null;
    }
    score += WEIGHTS.body * scoreIn(body);
    if (held !== (1 << patterns.length) - 1) return null;
    // The name is shown anyway, so any other field makes the better snippet.
    const most = Math.max(inDescription, inHook, termsInField);
    const field = most === 0 ? 'name' : most === inDescription ? 'description' : most === inHook ? 'hook' : 'body';
    return { note: each.note, score, field, text: () => textOf(each, field) };
  }
  return (store, bar) =>
    ofTypes(store, types)
      .map((each) => (terms.length > 0 ? matchOf(each, bar) : each.note === store.index ? null : listed(each)))
      .filter((match) => match !== null);
}

function holds(text: string, pattern: RegExp): boolean {
  pattern.lastIndex = 0;
  return pattern.test(text);
}

function listed(each: Searchable): Match {
  const field = each.note.description ? 'description' : 'body';
  return { note: each.note, score: 0, field, text: () => textOf(each, field) };
}

function textOf({ note, hook, body }: Searchable, field: Field): string {
  if (field === 'hook') return hook;
  return (field === 'body' ? null : note.description) ?? body ?? bodyOf(note);
}

/** A whole word counts for more than the start of one, and that for more than its middle. Repeats add a little. */
function strength(text: string, pattern: RegExp, length: number): number {
  let best = 0;
  let times = 0;
  pattern.lastIndex = 0;
  while (times < MAX_COUNTED && pattern.test(text)) {
    const end = pattern.lastIndex;
    if (best < 1) best = Math.max(best, isEdge(text, end - length - 1) ? (isEdge(text, end) ? 1 : 0.7) : 0.3);
    times++;
  }
  return times && best * (1 + Math.log(times) / 4);
}

function isEdge(text: string, offset: number): boolean {
  if (offset < 0 || offset >= text.length) return true;
  const code = text.charCodeAt(offset);
  return code < 0x30 || ((code < 0x61 || code > 0x7a) && !/[\p{L}\p{N}]/u.test(text.charAt(offset)));
}
