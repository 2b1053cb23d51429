import { memoise } from '../collections.js';
import { atOnce, type Steps } from '../steps.js';
import { bodyOf, type Note } from './note.js';
import type { Store } from './store.js';
import { numberOfStem, topicNumbers, topicWords } from './topic-words.js';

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

const textOf = (note: Note): string => `${note.description ?? ''}\n${bodyOf(note)}`.slice(0, MAX_TEXT);
export const vocabularyOf = memoise((note: Note) => topicNumbers(textOf(note)));

/** Pairs of notes that share rare words, closest first. Only notes that meet on a rare word are compared. */
export const findOverlaps = memoise((store: Store): Overlap[] =>
  atOnce(overlapsAmong([...store.notes.values()].filter((note) => !store.listings.has(note.file)))),
);

/** `mayPair` takes two places in `notes`. */
export function* overlapsAmong(
  notes: readonly Note[],
  mayPair = (_a: number, _b: number): boolean => true,
): Steps<Overlap[]> {
  const vocabularies = notes.map(vocabularyOf);
  const spread = spreadOf(vocabularies);
  // A word in two notes is as rare as a shared word can be. The floor keeps weights sane in a tiny store.
  const weights = Float64Array.from(
    { length: notes.length + 1 },
    (_, held) => Math.log(0.5 + Math.max(notes.length, 8) / Math.max(held, 2)) ** 2,
  );
  const weightOf = (word: number): number => weights[spread[word] ?? 0] ?? 0;
  const totals = vocabularies.map((vocabulary) => vocabulary.reduce((sum, word) => sum + weightOf(word), 0));
  const likeliestFor = meeter(spread, notes.length, mayPair);
  const heldBy = new Int32Array(spread.length).fill(-1);

  const overlaps: Overlap[] = [];
  for (const [n, vocabulary] of vocabularies.entries()) {
    yield;
    for (const word of vocabulary) heldBy[word] = n;
    for (const other of likeliestFor(n, vocabulary)) {
      let [shared, weight] = [0, 0];
      for (const word of vocabularies[other] ?? []) {
        if (heldBy[word] !== n) continue;
        shared++;
        weight += weightOf(word);
      }
      const score = weight / Math.sqrt((totals[n] ?? 1) * (totals[other] ?? 1));
      const [first, second] = [notes[other], notes[n]];
      if (!first || !second || score < MIN_SCORE || shared < MIN_SHARED_WORDS) continue;
      let words: string[] | undefined;
      overlaps.push({
        first,
        second,
        score,
        get words() {
          words ??= rarestShared(first, second, spread);
          return words;
        },
      });
    }
  }
  return overlaps.sort((a, b) => b.score - a.score);
}

/** How many notes hold each word. */
function spreadOf(vocabularies: readonly Int32Array[]): Int32Array {
  let highest = 0;
  for (const vocabulary of vocabularies) for (const word of vocabulary) if (word > highest) highest = word;
  const spread = new Int32Array(highest + 1);
  for (const vocabulary of vocabularies) for (const word of vocabulary) spread[word] = (spread[word] ?? 0) + 1;
  return spread;
}

/** Takes the notes in order, and gives for each the earlier ones that it meets most often on its rarest words. */
function meeter(
  spread: Int32Array,
  notes: number,
  mayPair: (a: number, b: number) => boolean,
): (note: number, vocabulary: Int32Array) => number[] {
  // Each word's holders so far lie in one array, from `starts[word]` up to `ends[word]`.
  const starts = new Int32Array(spread.length + 1);
  for (const [word, held] of spread.entries()) starts[word + 1] = (starts[word] ?? 0) + held;
  const ends = starts.slice();
  const holders = new Int32Array(starts[spread.length] ?? 0);
  const meetings = new Uint8Array(notes);
  const ranks = new Int32Array(MAX_TEXT);
  return (note, vocabulary) => {
    let length = 0;
    for (let i = 0; i < vocabulary.length; i++) {
      const held = spread[vocabulary[i] ?? 0] ?? 0;
      if (held > 1) ranks[length++] = held * MAX_TEXT + i;
    }
    const again: number[] = [];
    const probed = ranks
      .subarray(0, length)
      .sort()
      .subarray(0, PROBE_WORDS)
      .map((rank) => vocabulary[rank % MAX_TEXT] ?? 0);
    for (const word of probed) {
      const end = ends[word] ?? 0;
      for (let at = Math.max(starts[word] ?? 0, end - NEIGHBOURS_PER_WORD); at < end; at++) {
        const other = holders[at] ?? 0;
        meetings[other] = (meetings[other] ?? 0) + 1;
        if (meetings[other] === 2 && mayPair(other, note)) again.push(other);
      }
    }
    const likeliest = again.sort((a, b) => (meetings[b] ?? 0) - (meetings[a] ?? 0)).slice(0, CANDIDATES);
    meetings.fill(0, 0, note);
    for (const word of vocabulary) {
      holders[ends[word] ?? 0] = note;
      ends[word] = (ends[word] ?? 0) + 1;
    }
    return likeliest;
  };
}

function rarestShared(first: Note, second: Note, spread: Int32Array): string[] {
  const spellings = new Map(
    topicWords(textOf(first))
      .reverse()
      .map(({ stem, word }) => [numberOfStem(stem), word]),
  );
  const shared = [...vocabularyOf(second)].filter((word) => spellings.has(word));
  return shared
    .sort((a, b) => (spread[a] ?? 0) - (spread[b] ?? 0))
    .slice(0, 5)
    .map((word) => spellings.get(word) ?? '');
}
