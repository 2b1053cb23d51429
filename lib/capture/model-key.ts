import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { parseRecord, textOrNull } from '../core/json.js';
import { REDACTED } from '../core/memory/secrets.js';
import { decode } from '../core/text/source.js';
import { causeOf, readBytes } from '../disk/files.js';
import { type Host, stateDir } from '../disk/host.js';
import { assertWritable } from '../journal/confine.js';
import { isPresent, removeIfPresent, replaceDurably } from '../journal/durable.js';
import { withLock } from '../journal/lock.js';
import { scrub } from './scrub.js';

export const KEY_VARIABLE = 'ANTHROPIC_API_KEY';
export const MAX_KEY_LENGTH = 4096;
const KEY_VERSION = 1;
/** Anything shorter, as a gateway's stand-in for a key can be, would be found in ordinary words. */
const SHORTEST_HIDDEN_KEY = 8;

export interface FoundKey {
  readonly key: string;
  /** The variable's name, or the file's path. */
  readonly source: string;
}

export function keyFile(host: Host): string {
  return join(stateDir(host), 'key.json');
}

/** The environment, then our own file, then the files that memory-mcp reads. */
export function findKey(host: Host): FoundKey | null {
  const places: [source: string, read: (source: string) => string | null | undefined][] = [
    [KEY_VARIABLE, (name) => host.env[name]],
    [keyFile(host), keyInJson],
    [keyFile({ ...host, sandbox: null }), keyInJson],
    [join(host.home, '.memory-mcp', 'config.json'), keyInJson],
    [join(host.home, '.config', 'anthropic', 'api_key'), textOf],
    [join(host.home, '.anthropic', 'api_key'), textOf],
  ];
  for (const [source, read] of places) {
    const key = read(source)?.trim();
    if (key) return { key, source };
  }
  return null;
}

/** Our own key may have no shape that `scrub` knows. Hide it before a cut can split it. */
export function keyHider(host: Host): (text: string) => string {
  const key = findKey(host)?.key ?? '';
  return (text) => (key.length < SHORTEST_HIDDEN_KEY ? text : text.replaceAll(key, REDACTED));
}

/** `scrub`, with our own key hidden too. */
export function scrubberFor(host: Host): (text: string) => string {
  const withoutKey = keyHider(host);
  return (text) => scrub(withoutKey(text));
}

/** Anything else cannot go in a header, and the error from `fetch` would quote it. */
export function isKey(text: string): boolean {
  return text.length <= MAX_KEY_LENGTH && /^[!-~]+$/.test(text);
}

export async function saveKey(host: Host, key: string): Promise<void> {
  if (!isKey(key))
    throw new Refusal('bad-input', 'That is not a key: a key is one word of plain characters. Nothing was saved.');
  await changeKeyFile(host, (file) =>
    replaceDurably(file, `${JSON.stringify({ version: KEY_VERSION, apiKey: key })}\n`),
  );
}

/** False if there was none. A key anywhere else is not ours to remove. */
export function removeKey(host: Host): Promise<boolean> {
  return changeKeyFile(host, (file) => {
    const wasThere = isPresent(file);
    removeIfPresent(file);
    return wasThere;
  });
}

/** Not through the journal, which would keep a copy. */
async function changeKeyFile<T>(host: Host, change: (file: string) => T): Promise<T> {
  assertWritable(host);
  try {
    return await withLock(stateDir(host), () => change(keyFile(host)));
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('disk', `Could not write ${keyFile(host)}: ${causeOf(error)}.`);
  }
}

function keyInJson(file: string): string | null {
  return textOrNull(parseRecord(textOf(file)?.trim() ?? '')?.apiKey);
}

function textOf(file: string): string | null {
  try {
    const bytes = readBytes(file);
    return bytes && decode(bytes).text;
  } catch {
    return null;
  }
}
