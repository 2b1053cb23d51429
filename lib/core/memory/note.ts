import type { Source } from '../text/source.js';
import type { LineKind } from './blocks.js';
import { documentOf, parseDocument } from './document.js';
import { fieldsNamed, type Header, headerValue, LightHeader } from './header.js';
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
  readonly pinned: boolean;
  /** From the header. Any copy or restore resets the file's mtime, so this is the date to trust. */
  readonly modifiedMs: number | null;
  readonly links: readonly Link[];
  /** The links that open a list item, and the lines that they are weighed against to tell a hub. */
  readonly itemLinks: readonly Link[];
  readonly bodyLines: number;
}

const BODY_KINDS: ReadonlySet<LineKind> = new Set(['item', 'row', 'text', 'code']);
const NO_LINKS: readonly Link[] = [];

export function parseNote(file: string, source: Source, facts: FileFacts): Note {
  const { header, lines, links } = file === INDEX_FILE ? documentOf(source) : parseDocument(source.text);
  let modifiedMs: number | null = null;
  for (const { value } of fieldsNamed(header, 'modified')) {
    const date = readDate(value);
    if (date !== null && (modifiedMs === null || date > modifiedMs)) modifiedMs = date;
  }
  let bodyLines = 0;
  for (const { kind } of lines) if (BODY_KINDS.has(kind)) bodyLines++;
  const itemLinks = links.filter((link) => link.leads && lines[link.line - 1]?.kind === 'item');
  // Field by field, and with one shared empty list: there can be tens of thousands of these.
  return {
    bytes: facts.bytes,
    mtimeMs: facts.mtimeMs,
    problem: facts.problem,
    foreign: facts.foreign,
    file,
    source,
    header: header && new LightHeader(source.text, header),
    name: headerValue(header, 'name'),
    description: headerValue(header, 'description'),
    type: headerValue(header, 'type'),
    originSessionId: headerValue(header, 'originSessionId'),
    pinned: /^(?:true|yes)$/i.test(headerValue(header, 'pinned') ?? ''),
    modifiedMs,
    links: links.length > 0 ? links.slice() : NO_LINKS,
    itemLinks: itemLinks.length > 0 ? itemLinks : NO_LINKS,
    bodyLines,
  };
}

/** From the header, or else the file's own date. */
export function writtenMs(note: Note): number {
  return note.modifiedMs ?? note.mtimeMs;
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
