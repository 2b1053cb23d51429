import { Refusal } from '../errors.js';
import type { Entry } from '../memory/listing.js';
import type { Store } from '../memory/store.js';
import type { Splice } from '../text/splice.js';
import { usualSeparator } from './placement.js';
import { Edits, type Plan } from './plan.js';
import type { Requests } from './request.js';
import { locatePointer } from './spot.js';

/** Changes only the text after the separator; the bullet, title, link and separator stay byte for byte. */
export function planEditHook(store: Store, request: Requests['edit-hook']): Plan {
  const { listing, pointer } = locatePointer(store, request.at);
  const { entry } = pointer;
  if (!entry) throw new Refusal('bad-input', 'That link is part of a sentence, so it has no hook.');
  if (request.hook === undefined) throw new Refusal('bad-input', 'Give the new hook.');
  const { text, lines } = listing.document;
  const hook = request.hook.trim();
  const separator = text.slice(entry.linkEnd, entry.hook.start);

  let splice = { ...entry.hook, insert: hook };
  if (lines[pointer.line - 1]?.kind === 'row') splice = inCell(text, entry, hook);
  else if (hook === '') splice = { ...splice, start: entry.linkEnd };
  else if (entry.hook.start === entry.hook.end)
    splice.insert = (separator === '' ? usualSeparator(listing) : ' ') + hook;
  return new Edits(store).splice(listing.file, [splice]).plan(`Edit the hook of ${pointer.wanted}`);
}

function inCell(text: string, { linkEnd, hook: cell }: Entry, hook: string): Splice {
  const insert = hook.replace(/(?<!\\)\|/g, '\\|');
  if (cell.start < cell.end || hook === '') return { ...cell, insert };
  // The cell is empty, or the row ends before it.
  return { start: linkEnd, end: cell.end, insert: ` | ${insert} ${text[cell.end] === '|' ? '' : '|'}` };
}
