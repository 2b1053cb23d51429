/**
 * How a strict YAML reader would misread a value whose meaning is plain:
 * it would refuse the whole header, or take the text from ` #` on as a comment.
 */
export type Hazard = 'invalid' | 'cut';

export interface HeaderValue {
  readonly value: string;
  readonly hazard: Hazard | null;
}

const ESCAPES: Readonly<Record<string, string>> = {
  ...{ '"': '"', '\\': '\\', '/': '/', ' ': ' ', '\t': '\t', '0': '\0', a: '\x07', b: '\b', t: '\t', n: '\n' },
  ...{ v: '\v', f: '\f', r: '\r', e: '\x1b', N: '\x85', _: '\xa0', L: '\u2028', P: '\u2029' },
};
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs;
const RESERVED_START = /^(?:[`@%&*!|>,[\]{}"']|[-?:](?:\s|$))/;

/**
 * Reads what the writer meant from a value's lines: the rest of the key's line, then any that continue it.
 * In prose a `#` is text; elsewhere, as in `type: user # note`, it starts a comment.
 */
export function readValue(lines: readonly string[], isProse: boolean): HeaderValue {
  const first = (lines[0] ?? '').trim();
  if (/^[|>](?:[-+]?[1-9]?|[1-9][-+])(?:\s+#.*)?$/.test(first))
    return { value: readBlock(lines.slice(1), first[0] === '>'), hazard: null };
  const parts = lines.map((line) => line.trim());
  if (first === '' && /^-(?:\s|$)/.test(parts.find(Boolean) ?? '')) {
    const items = parts.filter(Boolean).map((part) => readValue([part.replace(/^-\s*/, '')], false).value);
    return { value: items.join(', '), hazard: null };
  }
  const text = fold(parts);
  const quoted = text.startsWith('"') || text.startsWith("'") ? readQuoted(text) : null;
  if (quoted) return quoted;
  const collection = isProse ? null : flowCollection(text);
  if (collection) return { value: collection, hazard: null };
  const comment = text.search(/(?:^|\s)#/);
  const strict = comment < 0 ? text : text.slice(0, comment).trim();
  const value = isProse || /#\S/.test(text.slice(comment, comment + 3)) ? text : strict;
  if (RESERVED_START.test(strict) || /:(?:\s|$)/.test(strict) || resumesAfterComment(parts))
    return { value, hazard: 'invalid' };
  if (value !== strict) return { value, hazard: 'cut' };
  return { value: /^(?:~|null|Null|NULL)$/.test(value) ? '' : value, hazard: null };
}

/** Whether one line means just what it says, so that `readValue` would only trim it. */
export function isPlainValue(line: string): boolean {
  return /^ +[A-Za-z\d]/.test(line) && !/#|:(?:\s|$)|^ +(?:null|Null|NULL)\s*$/.test(line);
}

/** A value that every YAML reader takes as this exact text. */
export function quoteValue(value: string): string {
  // Claude Code ends a header at the first three dashes, even inside a value.
  return JSON.stringify(value).replaceAll('---', String.raw`--\u002d`);
}

export function writeValue(value: string): string {
  const isWordLike = /^\p{L}[\p{L}\p{N}\p{M} _.,()/'-]*$/u.test(value) && !/---| $/.test(value);
  return isWordLike && !/^(?:true|false|null|yes|no|on|off|y|n)$/i.test(value) ? value : quoteValue(value);
}

/** A list or map in brackets that is the whole value. `[[a]], [[b]]` only looks like one. */
function flowCollection(text: string): string | null {
  if (!/^[[{]/.test(text)) return null;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.){0,2000}"|(?<!\w)'[^']{0,2000}'|[[\]{}]/g)) {
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    if (depth === 0) return /^(?:\s+#.*)?$/s.test(text.slice(index + 1)) ? text.slice(0, index + 1) : null;
  }
  return null;
}

/** A comment ends an unquoted value, so no line can continue it. */
function resumesAfterComment(parts: readonly string[]): boolean {
  const worded = parts.filter((part) => part !== '' && !part.startsWith('#'));
  return worded.slice(0, -1).some((part) => /\s#/.test(part));
}

function fold(parts: readonly string[]): string {
  const paragraphs = parts
    .join('\n')
    .trim()
    .split(/\n{2,}/);
  return paragraphs.map((paragraph) => paragraph.replaceAll('\n', ' ')).join('\n');
}

function readBlock(lines: readonly string[], folded: boolean): string {
  if (folded) return fold(lines.map((line) => line.trim()));
  const indent = lines.find((line) => line.trim() !== '')?.search(/\S/) ?? 0;
  const dedented = lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length)));
  return dedented.join('\n').trim();
}

/** Null when the opening quote is only part of the text, as in `"Stand" means stop`. */
function readQuoted(text: string): HeaderValue | null {
  const quote = text[0] ?? '';
  let close = 1;
  while (close < text.length) {
    const escaped = quote === '"' ? text[close] === '\\' : text.startsWith("''", close);
    if (!escaped && text[close] === quote) break;
    close += escaped ? 2 : 1;
  }
  if (close < text.length && /^(?:\s+#.*)?$/.test(text.slice(close + 1))) return unescaped(text.slice(1, close), quote);
  // `"Say "go" first"` wraps the whole value; `"Go" or "stop"` does not.
  const opensInnerQuote = close >= text.length || /[\p{L}\p{N}]/u.test(text[close + 1] ?? '');
  if (text.length < 2 || !text.endsWith(quote) || !opensInnerQuote) return null;
  return { value: unescaped(text.slice(1, -1), quote).value, hazard: 'invalid' };
}

function unescaped(inner: string, quote: string): HeaderValue {
  if (quote === "'") return { value: inner.replaceAll("''", "'").trim(), hazard: null };
  let valid = true;
  const value = inner.replace(ESCAPE, (whole, code: string) => {
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    valid &&= code in ESCAPES;
    return ESCAPES[code] ?? whole;
  });
  // One bad escape, as in "C:\Users\new", shows that none was meant as an escape.
  return valid ? { value: value.trim(), hazard: null } : { value: inner.trim(), hazard: 'invalid' };
}
