export interface Correction {
  readonly typed: string;
  readonly used: string;
}

/** One slip in a shorter word makes too many other words. */
const LEAST_LETTERS = 4;
/** From this length, the start of a longer word counts too. */
const LEAST_FOR_STEM = 6;
const LONGEST = 40;
/** Roughly, since a pattern that repeats the exact class takes long to compile. */
const LETTER = '[0-9a-z\\xc0-\\u1fff\\u2c00-\\u2dff\\u3040-\\ufdff\\u{10000}-\\u{1efff}\\u{20000}-\\u{3ffff}]';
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
  const end = isSpaced && letters.length < LEAST_FOR_STEM ? `(?!${LETTER})` : '';
  const near = new RegExp(`^(?:${oneSlipFrom(letters)})${end}`, 'u');
  // One slip leaves one side of the middle letter whole. That is far quicker to find, and says where to look.
  const middle = letters.length >> 1;
  const sides = new RegExp(
    `(${letters.slice(0, middle).join('')})|${letters.slice(middle + 1).join('')}`,
    /[\u{10000}-\u{10ffff}]/u.test(term) ? 'giu' : 'gi',
  );
  const counts = new Map<string, { isWhole: boolean; times: number }>();

  /** Gives where the word ends, or 0 if none starts here. */
  function countAt(text: string, at: number): number {
    if (at < 0 || (isSpaced && isLetterAt(text, at - 1))) return 0;
    const word = near.exec(text.slice(at, at + term.length + 4).toLowerCase())?.[0];
    if (!word) return 0;
    const seen = counts.get(word) ?? { isWhole: false, times: 0 };
    const isWhole = seen.isWhole || !isSpaced || !isLetterAt(text, at + word.length);
    counts.set(word, { isWhole, times: seen.times + 1 });
    return at + word.length;
  }

  return {
    read(text) {
      let holdsOne = false;
      sides.lastIndex = 0;
      for (let side = sides.exec(text); side; side = sides.exec(text)) {
        const from = side[1] ? side.index : sides.lastIndex - term.length - 1;
        const to = side[1] ? from : from + 2;
        let wordEnd = 0;
        for (let at = from; at <= to && wordEnd === 0; at++) wordEnd = countAt(text, at);
        sides.lastIndex = Math.max(wordEnd, nextAfter(text, side.index));
        holdsOne ||= wordEnd > 0;
      }
      return holdsOne;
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

function nextAfter(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
}

function isLetterAt(text: string, at: number): boolean {
  const lower = text.charCodeAt(at) | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || (lower !== 0x20 && IS_LETTER.test(text.charAt(at)));
}
