import { memoise } from '../collections.js';
import { bodyOf, type Note } from './note.js';
import type { Store } from './store.js';
import { type TopicWord, topicWords } from './topic-words.js';

export interface Overlap {
  readonly first: Note;
  readonly second: Note;
  /** Cosine similarity of their words, weighted by rarity. */
  readonly score: number;
  /** The rarest words that they share. */
  readonly words: readonly string[];
}

const MIN_SCORE = 0.4;
const MIN_SHARED_WORDS = 4;
const MAX_TEXT = 20_000;
// These three bound the work for each note, which keeps the whole linear in the size of the store.
const PROBE_WORDS = 24;
const NEIGHBOURS_PER_WORD = 30;
const CANDIDATES = 4;

/** Pairs of notes that share rare words, closest first. Only notes that meet on a rare word are compared. */
export const findOverlaps = memoise((store: Store): Overlap[] =>
  overlapsAmong([...store.notes.values()].filter((note) => !store.listings.has(note.file))),
);

export function vocabularyOf(note: Note): readonly TopicWord[] {
  return topicWords(`${note.description ?? ''}\n${bodyOf(note)}`.slice(0, MAX_TEXT));
}

/** `mayPair` takes two places in `notes`. */
export function overlapsAmong(
  notes: readonly Note[],
  mayPair = (_a: number, _b: number): boolean => true,
  wordsIn = vocabularyOf,
): Overlap[] {
  const ids = new Map<string, number>();
  const words: string[] = [];
  const holders: number[][] = [];
  const vocabularies = notes.map((note, n) => {
    const vocabulary: number[] = [];
    for (const { stem, word } of wordsIn(note)) {
      if (!ids.has(stem)) {
        ids.set(stem, holders.push([]) - 1);
        words.push(word);
      }
      const id = ids.get(stem) ?? 0;
      if (holders[id]?.at(-1) === n) continue;
      holders[id]?.push(n);
      vocabulary.push(id);
    }
    return vocabulary;
  });
  const spread = (id: number): number => holders[id]?.length ?? 0;
  // A word in two notes is as rare as a shared word can be. The floor keeps weights sane in a tiny store.
  const weights = holders.map((held) => Math.log(0.5 + Math.max(notes.length, 8) / Math.max(held.length, 2)) ** 2);
  const weigh = (list: readonly number[]): number => list.reduce((sum, id) => sum + (weights[id] ?? 0), 0);
  const totals = vocabularies.map(weigh);
  const seen = holders.map(() => 0);

  const meetings = new Uint8Array(notes.length);
  const times = (other: number): number => meetings[other] ?? 0;

  const overlaps: Overlap[] = [];
  for (const [n, second] of notes.entries()) {
    const rarestFirst = (vocabularies[n] ?? []).filter((id) => spread(id) > 1).sort((a, b) => spread(a) - spread(b));
    const met: number[] = [];
    for (const id of rarestFirst.slice(0, PROBE_WORDS)) {
      const earlier = seen[id] ?? 0;
      for (const other of holders[id]?.slice(Math.max(0, earlier - NEIGHBOURS_PER_WORD), earlier) ?? []) {
        if (times(other) === 0) met.push(other);
        meetings[other] = times(other) + 1;
      }
    }
    for (const id of rarestFirst) seen[id] = (seen[id] ?? 0) + 1;
    const likeliest = met.filter((other) => times(other) > 1 && mayPair(other, n)).sort((a, b) => times(b) - times(a));
    for (const other of met) meetings[other] = 0;
    for (const other of likeliest.slice(0, CANDIDATES)) {
      const theirs = new Set(vocabularies[other]);
      const shared = rarestFirst.filter((id) => theirs.has(id));
      const score = weigh(shared) / Math.sqrt((totals[n] ?? 1) * (totals[other] ?? 1));
      const first = notes[other];
      if (!first || score < MIN_SCORE || shared.length < MIN_SHARED_WORDS) continue;
      overlaps.push({ first, second, score, words: shared.slice(0, 5).map((id) => words[id] ?? '') });
    }
  }
  return overlaps.sort((a, b) => b.score - a.score);
}
