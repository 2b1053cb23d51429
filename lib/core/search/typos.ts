export interface Correction {
  readonly typed: string;
  readonly used: string;
}

/** One slip in a shorter word makes too many other words. */
const LEAST_LETTERS = 4;
/** From this length, the start of a longer word counts too. */
const LEAST_FOR_STEM = 6;
const LONGEST = 40;
const MOST_PER_TEXT = 4;
/** Roughly, since a pattern that repeats the exact class takes long to compile. */
const LETTER = '[^\\0-/:-@[-`{-\\xbf\\u2000-\\u206f\\u3000-\\u303f\\ufeff-\\uff20]';
const IS_LETTER = /[\p{L}\p{N}\p{M}]/u;
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Phrases and numbers are taken as they are typed. */
export function mayBeTypo(term: string): boolean {
  return term.length <= LONGEST && !term.includes(' ') && (term.match(/[\p{L}\p{M}]/gu)?.length ?? 0) >= LEAST_LETTERS;
}

/** Longest first, so that a match takes in all that it can. */
function oneSlipFrom(letters: readonly string[]): string {
  const changed = (at: number, dropped: number, ...put: string[]): string =>
    [...letters.slice(0, at), ...put, ...letters.slice(at + dropped)].join('');
  return [
    ...[...letters, ''].map((_, i) => changed(i, 0, LETTER)),
    ...letters.slice(1).map((next, i) => changed(i, 2, next, letters[i] ?? '')),
    ...letters.map((_, i) => changed(i, 1, LETTER)),
    ...letters.map((_, i) => changed(i, 1)),
  ].join('|');
}

export interface NearWords {
  /** Says whether the text holds one. */
  read(text: string): boolean;
  /** A whole word before the start of one, and then the commonest. */
  best(): string | null;
}

/** Counts the words that are one insertion, deletion, substitution or swap from a term. It keeps no text. */
export function nearWords(term: string): NearWords {
  const letters = [...term].map(literal);
  const isSpaced = !UNSPACED.test(term);
  const start = isSpaced ? `(?<!${LETTER})` : '';
  const end = isSpaced && letters.length < LEAST_FOR_STEM ? `(?!${LETTER})` : '';
  const flags = /[\u{10000}-\u{10ffff}]/u.test(term) ? 'iu' : 'i';
  const near = new RegExp(`${start}(?:${oneSlipFrom(letters)})${end}`, `g${flags}`);
  // One slip leaves one side of the middle letter whole, which is far quicker to rule out.
  const middle = letters.length >> 1;
  const sides = new RegExp(`${letters.slice(0, middle).join('')}|${letters.slice(middle + 1).join('')}`, flags);
  const counts = new Map<string, { isWhole: boolean; times: number }>();

  return {
    read(text) {
      if (!sides.test(text)) return false;
      near.lastIndex = 0;
      let found = 0;
      for (let match = near.exec(text); match; match = ++found < MOST_PER_TEXT ? near.exec(text) : null) {
        const word = match[0].toLowerCase();
        const seen = counts.get(word) ?? { isWhole: false, times: 0 };
        seen.isWhole ||= !isSpaced || !IS_LETTER.test(text.charAt(near.lastIndex));
        seen.times++;
        counts.set(word, seen);
      }
      return found > 0;
    },
    best() {
      const ranked = [...counts].sort(
        ([a, first], [b, second]) =>
          Number(second.isWhole) - Number(first.isWhole) || second.times - first.times || (a < b ? -1 : 1),
      );
      return ranked[0]?.[0] ?? null;
    },
  };
}
