import type { Listing } from '../memory/listing.js';
import type { Note } from '../memory/note.js';
import { INDEX_FILE, stemOf, withoutTypePrefix } from '../memory/paths.js';
import { oneLine } from '../text/words.js';
import { markdownLink } from './link-edits.js';
import { commonest, usualSeparator } from './placement.js';
import { withoutSecrets } from './redact-secrets.js';

/** Writes entries with the bullet and separator that a listing uses most. */
export function entryWriter(listing: Listing | undefined): (title: string, file: string, hook: string) => string {
  const separator = usualSeparator(listing);
  const items = listing?.document.lines.filter((line) => line.kind === 'item') ?? [];
  const bullet =
    commonest(items.flatMap((line) => /^[-*+]/.exec(listing?.document.text[line.start] ?? '')?.[0] ?? [])) ?? '-';
  return (title, file, hook) =>
    `${bullet} ${markdownLink(title, listing?.file ?? INDEX_FILE, file)}${hook ? separator + hook : ''}`;
}

export function titleOf(note: Note): string {
  const name = oneLine(withoutSecrets(note.name ?? ''));
  if (name.includes(' ')) return name;
  const words = oneLine(withoutTypePrefix(name || stemOf(note.file)).replace(/[-_]+/g, ' ')) || note.file;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The description whole, never cut or reworded. Secrets, and markup that would make new pointers of it, are dropped. */
export function hookFrom(note: Note): string {
  return oneLine(withoutSecrets(note.description ?? ''))
    .replace(/\[\[|\]\]|<!--/g, '')
    .replace(/\]\(/g, '] (')
    .replace(/(\b(?:user|feedback|project|reference)_[\w-]{1,200})\.md/g, '$1');
}
