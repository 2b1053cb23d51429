import { maskSecrets } from '../memory/secrets.js';
import type { Range } from '../text/lines.js';
import { foldText, oneLine } from '../text/words.js';

export interface Snippet {
  readonly snippet: string;
  readonly highlights: readonly Range[];
}

const LENGTH = 180;
const LEAD = 45;

/** The stretch of the text that holds most of the terms, on one line and with secrets masked. */
export function snippetOf(text: string, terms: readonly string[]): Snippet {
  const flat = oneLine(maskSecrets(text)).normalize('NFC');
  const found = occurrences(flat, terms);
  const variety = (from: Occurrence): number =>
    new Set(
      found.filter(({ start }) => start >= from.start && start < from.start + LENGTH - LEAD).map(({ term }) => term),
    ).size;
  const anchor = found.toSorted((a, b) => variety(b) - variety(a))[0]?.start ?? 0;

  let start = flat.length <= LENGTH ? 0 : Math.max(0, anchor - LEAD);
  const gap = flat.indexOf(' ', start);
  if (start > 0 && gap >= 0 && gap < anchor) start = gap + 1;
  const kept = flat.slice(start, start + LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const snippet = `${start > 0 ? '…' : ''}${kept}${start + LENGTH < flat.length ? '…' : ''}`;
  return { snippet, highlights: highlightsIn(snippet, terms) };
}

/** Where the terms are in the text as written, in order and not overlapping. */
export function highlightsIn(text: string, terms: readonly string[]): Range[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of occurrences(text, terms)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

interface Occurrence extends Range {
  readonly term: string;
}

const MAX_OCCURRENCES = 20;

function occurrences(text: string, terms: readonly string[]): Occurrence[] {
  // Folding can change a character's length, so each folded unit remembers where it came from.
  let folded = '';
  const origins: number[] = [];
  let offset = 0;
  for (const character of text) {
    folded += foldText(character);
    while (origins.length < folded.length) origins.push(offset);
    offset += character.length;
  }
  const endOf = (at: number): number => {
    let next = at + 1;
    while (origins[next] === origins[at]) next++;
    return origins[next] ?? text.length;
  };
  const found = terms.flatMap((term) => {
    const list: Occurrence[] = [];
    for (
      let at = folded.indexOf(term);
      at >= 0 && list.length < MAX_OCCURRENCES;
      at = folded.indexOf(term, at + term.length)
    ) {
      list.push({ term, start: origins[at] ?? 0, end: endOf(at + term.length - 1) });
    }
    return list;
  });
  return found.sort((a, b) => a.start - b.start);
}
