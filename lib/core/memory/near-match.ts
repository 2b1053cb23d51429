import { addTo, memoise } from '../collections.js';
import { similarity, wordsOf } from '../text/words.js';
import { stemOf, withoutTypePrefix } from './paths.js';
import type { Store } from './store.js';

interface Spelling {
  readonly file: string;
  readonly words: ReadonlySet<string>;
  readonly letters: string;
}

const CLOSE_ENOUGH = 0.65;
/** A word in more names than this tells nothing about which one was meant. */
const MAX_CANDIDATES = 200;

function spell(file: string, name: string): Spelling {
  const words = wordsOf(withoutTypePrefix(name));
  return { file, words: new Set(words), letters: words.join('') };
}

/** A mistyped name keeps its start or its end, and a reworded one keeps a word. */
function keysOf({ words, letters }: Spelling): string[] {
  return [...words, `^${letters.slice(0, 3)}`, `${letters.slice(-3)}$`];
}

const spellingsByKey = memoise((store: Store): Map<string, Spelling[]> => {
  const table = new Map<string, Spelling[]>();
  for (const { file, name } of store.notes.values()) {
    for (const text of new Set([stemOf(file), name ?? stemOf(file)])) {
      const spelling = spell(file, text);
      for (const key of keysOf(spelling)) addTo(table, key, spelling);
    }
  }
  return table;
});

type Scored = readonly [file: string, score: number];

const answersFor = memoise((_: Store) => new Map<string, Scored[]>());

/** The one note that a dead link most likely meant: moved, renamed a little, or mistyped. */
export function nearMatch(store: Store, wanted: string, holder: string): string | null {
  const answers = answersFor(store);
  if (!answers.has(wanted)) answers.set(wanted, closestNotes(store, wanted));
  const [best, second] = answers.get(wanted)?.filter(([file]) => file !== holder) ?? [];
  return best && best[1] !== second?.[1] ? best[0] : null;
}

/** The best three: enough to see a tie once the link's own file is left out. */
function closestNotes(store: Store, wanted: string): Scored[] {
  const target = spell('', stemOf(wanted));
  const scores = new Map<string, number>();
  for (const key of keysOf(target)) {
    const candidates = spellingsByKey(store).get(key) ?? [];
    if (candidates.length > MAX_CANDIDATES) continue;
    for (const candidate of candidates) {
      const score = closeness(target, candidate);
      if (score > (scores.get(candidate.file) ?? CLOSE_ENOUGH)) scores.set(candidate.file, score);
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1]).slice(0, 3);
}

function closeness(a: Spelling, b: Spelling): number {
  if (a.letters === b.letters) return 1;
  // Names that differ in a number are about different days, tickets or versions.
  const [digitsA, digitsB] = [a.letters.replace(/\D/g, ''), b.letters.replace(/\D/g, '')];
  if (digitsA && digitsB && digitsA !== digitsB) return 0;
  if (isTypo(a.letters, b.letters)) return 0.95;
  const shared = similarity(a.words, b.words);
  const oneHoldsTheOther = (shared * (a.words.size + b.words.size)) / 2 > Math.min(a.words.size, b.words.size) - 0.5;
  return oneHoldsTheOther || shared >= 0.75 ? shared * 0.99 : 0;
}

/** One letter added, dropped or changed, or two swapped. */
function isTypo(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 5) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restMatches = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restMatches(2, 2);
  return swapped || restMatches(1, 1) || restMatches(1, 0) || restMatches(0, 1);
}
