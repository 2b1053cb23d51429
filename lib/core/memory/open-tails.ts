import { lineTexts } from '../text/lines.js';
import { shorten } from '../text/words.js';
import { bodyOf, type Note } from './note.js';
import { maskSecrets } from './secrets.js';

const OPEN_TAIL = /\b(?:pending|blocked|todos?|deferred|not yet|phase b|fixme|tbd)\b|\bnext ?=|⚠|^\s*[-*+] \[ \]/i;
const LEAD = 50;
const LENGTH = 130;

/** Quotes of the lines that speak of unfinished work, in a note and in the lines of its entry. */
export function openTails(note: Note, entryLines: readonly string[]): string[] {
  const lines = [...lineTexts(maskSecrets(bodyOf(note))), ...[note.description ?? '', ...entryLines].map(maskSecrets)];
  const quotes = lines.flatMap((line) => {
    // A link's target is a name, not a statement.
    const at = line.replace(/\]\([^()]*\)|\[\[[^[\]]*\]\]/g, (link) => '_'.repeat(link.length)).search(OPEN_TAIL);
    if (at < 0) return [];
    const from = at > LEAD ? Math.min(line.indexOf(' ', at - LEAD) + 1, at) || at : 0;
    return (from > 0 ? '…' : '') + shorten(line.slice(from).trim(), LENGTH);
  });
  return [...new Set(quotes)];
}
