import type { Source } from '../text/source.js';
import { documentOf, parseDocument } from './document.js';
import { fieldsNamed, type Header, headerValue } from './header.js';
import type { Link } from './links.js';
import { INDEX_FILE } from './paths.js';

export interface FileFacts {
  readonly bytes: number;
  readonly mtimeMs: number;
  /** Why the text is missing, for a file that could not be read. */
  readonly problem?: string;
  /** It lies behind a link to a folder outside the store, so it is read but never changed. */
  readonly foreign?: boolean;
}

export interface Note extends FileFacts {
  readonly file: string;
  readonly source: Source;
  readonly header: Header | null;
  readonly name: string | null;
  readonly description: string | null;
  readonly type: string | null;
  readonly originSessionId: string | null;
  /** From the header. Any copy or restore resets the file's mtime, so this is the date to trust. */
  readonly modifiedMs: number | null;
  readonly links: readonly Link[];
  /** The links that open a list item, and the lines that they are weighed against to tell a hub. */
  readonly itemLinks: readonly Link[];
  readonly bodyLines: number;
}

export function parseNote(file: string, source: Source, facts: FileFacts): Note {
  const { header, lines, links } = file === INDEX_FILE ? documentOf(source) : parseDocument(source.text);
  const dates = fieldsNamed(header, 'modified').flatMap((field) => readDate(field.value) ?? []);
  return {
    ...facts,
    file,
    source,
    header,
    name: headerValue(header, 'name'),
    description: headerValue(header, 'description'),
    type: headerValue(header, 'type'),
    originSessionId: headerValue(header, 'originSessionId'),
    modifiedMs: dates.length > 0 ? dates.reduce((a, b) => Math.max(a, b)) : null,
    links,
    itemLinks: links.filter((link) => link.leads && lines[link.line - 1]?.kind === 'item'),
    bodyLines: lines.filter((line) => ['item', 'row', 'text', 'code'].includes(line.kind)).length,
  };
}

export function bodyOf(note: Note): string {
  return note.source.text.slice(note.header?.end ?? 0);
}

/** Year-first dates only: 01/02/2026 could be either of two days. A time with no zone is taken as UTC. */
function readDate(value: string): number | null {
  const match =
    /^(\d{4})[-/.](\d\d)[-/.](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[-+]\d\d:?\d\d)?)?$/i.exec(value);
  if (!match) return null;
  const [, year, month, day, time = '00:00', zone = 'Z'] = match;
  const parsed = Date.parse(`${year}-${month}-${day}T${time}${/^[-+]/.test(zone) ? zone : 'Z'}`);
  return Number.isNaN(parsed) ? null : parsed;
}
