import { foldText } from '../text/words.js';
import { mayBeTypo, nearWords } from './typos.js';

/** Scores short labels, already folded, against what was typed. Every word must fit somehow; 0 is no match. */
export function labelScorer(typed: string): (label: string) => number {
  const whole = foldText(typed).trim();
  const words = whole.split(/\s+/).map((word) => ({ word, near: mayBeTypo(word) ? nearWords(word) : null }));
  return (label) => {
    let score = label === whole ? 8 : label.startsWith(whole) ? 4 : 0;
    for (const { word, near } of words) {
      const at = label.indexOf(word);
      const fit = at >= 0 ? (startsWord(label, at) ? 8 : 5) : near?.read(label) ? 3 : isSpelledOut(word, label) ? 1 : 0;
      if (fit === 0) return 0;
      score += fit;
    }
    return score;
  };
}

function startsWord(text: string, at: number): boolean {
  return !/[\p{L}\p{N}]/u.test(text.charAt(at - 1));
}

/** Its letters come in order, from the start of a word. */
function isSpelledOut(word: string, label: string): boolean {
  const [first = '', ...rest] = word;
  let at = label.indexOf(first);
  while (at > 0 && !startsWord(label, at)) at = label.indexOf(first, at + 1);
  for (const letter of rest) if (at >= 0) at = label.indexOf(letter, at + 1);
  return at >= 0;
}
