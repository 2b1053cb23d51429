import assert from 'node:assert/strict';
import { posix } from 'node:path';

// Judges a tidy from the files alone, by the rules of the store forms. It shares no code with the product.
const ARCHIVES = ['MEMORY-archive.md', 'MEMORY_ARCHIVE.md'];
const POINTER =
  /\[(?:[^[\]]|\[[^\]]*\])*\]\(\s*(?:<([^>]+)>|([^)\s]+))[^)]*\)|\[\[([^\]|#]+)[^\]]*\]\]|`?([\p{L}\p{N}_./-]+\.md)\b/gu;

const textOf = (bytes = '') =>
  Buffer.from(bytes, 'latin1')
    .toString('utf8')
    .replace(/^\ufeff/, '');
const linesOf = (bytes) => textOf(bytes).split(/\r?\n/);
const withoutHeader = (text) => text.replace(/^---\r?\n.*?\n---\r?\n/s, '');
const withoutComments = (text) => text.replace(/<!--.*?-->\r?\n?/gs, '');
const loosely = (name) => name.toLowerCase().replace(/[-_ ]+/g, '-');
const notesOf = (files) =>
  Object.keys(files).filter((file) => file.endsWith('.md') && file !== 'MEMORY.md' && !file.startsWith('.'));

function liveLines(bytes) {
  return withoutComments(withoutHeader(textOf(bytes)))
    .replace(/^ *(`{3,}).*?^ *\1/gms, '')
    .replace(/`[^`\n]*`/g, (code) => (/\]\(|\[\[/.test(code) ? '' : code))
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
}

function isHub(bytes) {
  const lines = liveLines(bytes);
  const opens = (line) => /^\s*(?:[-*+]|\d+[.)]) +[*_]*(.*)/.exec(line)?.[1].search(POINTER) === 0;
  return lines.length > 0 && 2 * lines.filter(opens).length >= lines.length;
}

function reachedFrom(files, starts) {
  const byName = new Map(notesOf(files).map((file) => [loosely(posix.basename(file, '.md')), file]));
  const reached = new Set(starts.filter((file) => file in files));
  for (const file of reached) {
    if (!starts.includes(file) && !isHub(files[file])) continue;
    for (const line of liveLines(files[file]))
      for (const [, bracketed, plain, wiki, bare] of line.matchAll(POINTER)) {
        const written = (bracketed ?? plain ?? bare?.replace(/^memory\//, '') ?? '').replace(/#.*/, '');
        const path = posix.join(posix.dirname(file), written.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent));
        const target = wiki ? byName.get(loosely(wiki.replace(/\.md$/, ''))) : path;
        if (target in files) reached.add(target);
      }
  }
  return reached;
}

export function sizeOfIndex(files) {
  const text = withoutComments(withoutHeader(textOf(files['MEMORY.md']))).trim();
  return { lines: text.split('\n').length, units: text.length };
}

/** `before` and `after` are snapshots of one store. */
export function assertTidied(before, after, target = { lines: 140, units: 17_500 }) {
  const size = sizeOfIndex(after);
  assert.ok(size.lines <= target.lines && size.units <= target.units, `The index takes ${JSON.stringify(size)}.`);

  const changed = ['MEMORY.md', ...notesOf(after).filter((file) => after[file] !== before[file])];
  const kept = new Set(changed.flatMap((file) => linesOf(after[file])));
  const lost = linesOf(before['MEMORY.md']).filter((line) => line.trim() !== '' && !kept.has(line));
  assert.deepEqual(lost, [], 'Lines of the old index are gone.');
  for (const file of notesOf(before)) assert.ok(after[file]?.startsWith(before[file]), `${file} was rewritten.`);

  const reached = reachedFrom(after, ['MEMORY.md', ...ARCHIVES]);
  assert.deepEqual(
    notesOf(after).filter((file) => !reached.has(file)),
    [],
    'There are orphans.',
  );
  const withoutArchive = (files) =>
    Object.fromEntries(Object.entries(files).filter(([file]) => !ARCHIVES.includes(file)));
  const [wasLive, isLive] = [before, after].map((files) => reachedFrom(withoutArchive(files), ['MEMORY.md']));
  assert.deepEqual(
    [...wasLive].filter((file) => !isLive.has(file)),
    [],
    'Live notes were archived.',
  );
}
