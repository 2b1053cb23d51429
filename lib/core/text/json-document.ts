import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import { Refusal } from '../errors.js';
import { lineBreakOf, lineNumberAt, splitLines } from './lines.js';
import { BOM, decode, type Source, sourceOf } from './source.js';
import { applySplices, type Splice } from './splice.js';

/** Keys from the top of the file down. */
export type Keys = readonly string[];

/** A file that holds one strict JSON object. A missing or blank one has no root. */
export interface JsonDocument {
  readonly path: string;
  readonly source: Source;
  readonly root: Node | undefined;
}

/** A refusal names the line and never quotes it, since settings can hold keys. */
export function parseDocument(path: string, bytes: Uint8Array | null): JsonDocument {
  const source = bytes ? decode(bytes) : sourceOf('');
  const refuse = (why: string): Refusal => new Refusal('unreadable', `${path} ${why}, so it is left alone.`);
  if (source.encoding.startsWith('utf-16')) throw refuse('is UTF-16, not UTF-8');
  const text = source.text.startsWith(BOM) ? ` ${source.text.slice(1)}` : source.text;
  if (text.trim() === '') return { path, source, root: undefined };
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { disallowComments: true });
  } catch {
    throw refuse('is nested too deeply');
  }
  if (errors[0]) throw refuse(`is not valid JSON at line ${lineNumberAt(splitLines(text), errors[0].offset)}`);
  if (root?.type !== 'object') throw refuse('is not a JSON object');
  return { path, source, root };
}

export function keysOf(node: Node | undefined): string[] {
  return node?.type === 'object' ? (node.children ?? []).map(keyOf) : [];
}

/** Of two keys of one name the last counts, as in `JSON.parse`. */
export function nodeAt({ root }: JsonDocument, keys: Keys): Node | undefined {
  return keys.reduce((node, key) => propertyOf(node, key)?.children?.[1], root);
}

/** The value as it is written. */
export function rawAt(document: JsonDocument, keys: Keys): string | undefined {
  const node = nodeAt(document, keys);
  return node && document.source.text.slice(node.offset, endOf(node));
}

/** Sets a key to the JSON text `raw`, or removes it. New text copies its neighbours' layout; no other byte changes. */
export function withValue(document: JsonDocument, keys: Keys, raw: string | undefined): JsonDocument {
  const node = nodeAt(document, keys);
  const apply = (splice: Splice): JsonDocument => parseDocument(document.path, applySplices(document.source, [splice]));
  // An earlier key of the same name would take over, so that goes too.
  if (raw === undefined) return node?.parent ? withValue(apply(removal(node.parent)), keys, raw) : document;
  if (node) return apply({ start: node.offset, end: endOf(node), insert: raw });
  const { text } = document.source;
  if (!document.root)
    return withValue(apply({ start: text.length, end: text.length, insert: `{}${lineBreakOf(text)}` }), keys, raw);

  const above = keys.slice(0, -1);
  const parent = nodeAt(document, above);
  if (!parent) return withValue(withValue(document, above, '{}'), keys, raw);
  if (parent.type !== 'object')
    throw new Refusal('unreadable', `In ${document.path}, ${above.join('.')} is not an object, so it is left alone.`);
  return apply(insertion(document, parent, JSON.stringify(keys.at(-1)), raw, above.length));
}

function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

function propertyOf(node: Node | undefined, key: string): Node | undefined {
  return node?.type === 'object' ? node.children?.findLast((property) => keyOf(property) === key) : undefined;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function removal(property: Node): Splice {
  const object = property.parent ?? property;
  const siblings = object.children ?? [];
  const at = siblings.indexOf(property);
  const [previous, next] = [siblings[at - 1], siblings[at + 1]];
  if (previous) return { start: endOf(previous), end: endOf(property), insert: '' };
  if (next) return { start: property.offset, end: next.offset, insert: '' };
  return { start: object.offset + 1, end: endOf(object) - 1, insert: '' };
}

function insertion(
  { source: { text }, root }: JsonDocument,
  object: Node,
  key: string,
  raw: string,
  depth: number,
): Splice {
  const spaceBefore = ({ offset }: Node): string => text.slice(text.slice(0, offset).trimEnd().length, offset);
  const last = object.children?.at(-1);
  const model = last ?? root?.children?.at(-1);
  const [name, value] = model?.children ?? [];
  const pair = key + (name && value ? text.slice(endOf(name), value.offset) : ': ') + raw;
  const lineBreak = lineBreakOf(text);
  const space = model ? spaceBefore(model) : `${lineBreak}  `;
  const indent = space.includes('\n') ? space.slice(space.lastIndexOf('\n') + 1) : null;
  if (last)
    return { start: endOf(last), end: endOf(last), insert: `,${indent === null ? space : lineBreak + indent}${pair}` };

  const start = object.offset + 1;
  if (indent === null) return { start, end: start, insert: pair };
  const closing = text.slice(start, endOf(object)).includes('\n') ? '' : lineBreak + indent.repeat(depth);
  return { start, end: start, insert: lineBreak + indent.repeat(depth + 1) + pair + closing };
}
