import { Refusal } from '../errors.js';
import type { BlockLine } from '../memory/blocks.js';
import { lineText } from '../memory/document.js';
import type { Listing, Pointer, Section } from '../memory/listing.js';
import { loadIndex } from '../memory/load.js';
import { INDEX_FILE } from '../memory/paths.js';
import type { Store } from '../memory/store.js';
import { insertLines, removeLines, spliceText } from '../text/splice.js';
import { locateSection, topOfIndex } from './placement.js';
import { Edits, type Plan } from './plan.js';
import type { Requests } from './request.js';
import { locatePointer } from './spot.js';

/** Moves one entry, with the lines under it, to a place where it loads. It makes no room: something else drops. */
export function planMoveUp(store: Store, request: Requests['move-up']): Plan {
  const { listing, pointer } = locatePointer(store, request.at);
  if (listing.file !== INDEX_FILE) throw new Refusal('bad-input', 'Only entries of the index can move up.');
  const { text, lines } = listing.document;
  const numbers = itemLines(lines, pointer.line);
  // A nested entry that kept its indent would become part of whatever it lands under.
  const indent = /^[ \t]*/.exec(lineText(listing.document, numbers[0] ?? 1))?.[0] ?? '';
  const moved = numbers
    .map((number) => lineText(listing.document, number))
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const removal = removeLines(lines, new Set(numbers));
  const first = lines[(numbers[0] ?? 1) - 1]?.start ?? 0;

  const chosen = request.section ? placesIn(listing, locateSection(store, request.section)) : null;
  const own = request.section === undefined ? ownPlaces(listing, pointer) : [];
  for (const offset of chosen ?? [...own, topOfIndex(store, listing)]) {
    if (offset >= first || offset < store.load.start || offset > store.load.end + 2) continue;
    const insertion = insertLines(text, offset, moved);
    const load = loadIndex(spliceText(text, [insertion, ...removal]), store.owner === 'session');
    if (offset + insertion.insert.trimEnd().length > load.end) continue;
    return new Edits(store).splice(INDEX_FILE, [insertion, ...removal]).plan(`Move ${pointer.wanted} up`);
  }
  throw new Refusal(
    'bad-input',
    'There is no place above the entry, in that part of the index, where all of it would load.',
  );
}

/** The list item that a line belongs to, with everything nested in it. */
function itemLines(lines: readonly BlockLine[], line: number): number[] {
  let first = line;
  const continues = (number: number): boolean =>
    lines[number - 1]?.kind === 'text' && (lines[number - 1]?.depth ?? 0) > 0;
  while (continues(first) && ['item', 'text'].includes(lines[first - 2]?.kind ?? '')) first--;
  const depth = lines[first - 1]?.kind === 'item' ? (lines[first - 1]?.depth ?? 0) : Number.POSITIVE_INFINITY;
  let last = line;
  for (let at = line, next = lines[at]; next && next.kind !== 'heading'; next = lines[++at]) {
    if (next.kind !== 'blank' && next.depth <= depth) break;
    if (next.kind !== 'blank') last = at + 1;
  }
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

/** A row stays among rows, from the bottom up, and any other entry in its section. */
function ownPlaces(listing: Listing, { line, section }: Pointer): number[] {
  const { lines } = listing.document;
  if (lines[line - 1]?.kind !== 'row') return section ? placesIn(listing, section) : [];
  const entryLines = listing.pointers.flatMap((pointer) => (pointer.entry && lines[pointer.line - 1]) || []);
  return entryLines.flatMap(({ kind, start }) => (kind === 'row' ? start : [])).reverse();
}

/** The section's end, then each gap between its items, from the bottom up. */
function placesIn({ document }: Listing, section: Section): number[] {
  const body = document.lines.slice(section.line, section.lastLine);
  const gaps = body.filter((line) => line.kind === 'item' && line.depth === 0).map((line) => line.start);
  return [document.lines[section.lastLine - 1]?.next ?? 0, ...gaps.reverse()];
}
