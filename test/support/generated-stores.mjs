// Stores in every form of listing and of file, for property tests.
import fc from 'fast-check';
import { note } from './sandbox.mjs';

const STEMS = ['alpha', 'user_beta', 'feedback_gamma', 'project_delta', 'sub/epsilon', 'sub/alpha', 'zéta two'];
const TOKEN = `${'ghp'}_${'a1B2'.repeat(9)}`;

const stem = fc.constantFrom(...STEMS, 'hub', 'project_gone', 'user_betta');
const words = fc.constantFrom('run the tests first', 'café, déjà vu', 'ask before pushing.', 'deploy notes and the');
const link = fc.tuple(stem, fc.nat(5)).map(([name, form]) => {
  const [base, path] = [name.split('/').at(-1), `${name.replace(' ', '%20')}.md`];
  return [`[${base}](${path})`, `[Title](${path})`, `**[T](${path})**`, `[[${base}]]`, `\`${path}\``, path][form];
});
const entry = fc
  .tuple(link, fc.constantFrom(' - ', ': ', ' — ', ''), words)
  .map(([to, gap, hook]) => (gap ? to + gap + hook : to));
const oneOf = (weighted) => fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const listingBlock = oneOf([
  [8, entry.map((text) => `- ${text}`)],
  [2, fc.array(entry, { minLength: 2, maxLength: 3 }).map((all) => `- ${all.join(' · ')}`)],
  [1, fc.array(link, { minLength: 2, maxLength: 3 }).map((all) => `- Tools: ${all.join(', ')}`)],
  [
    2,
    fc.tuple(entry, fc.constantFrom('\n  more', '\n  - detail\n  - more', '\n\n  more')).map(([a, b]) => `* ${a}${b}`),
  ],
  [1, fc.tuple(entry, entry).map(([a, b]) => `- ${a}\n  - ${b}`)],
  [1, fc.tuple(entry, link).map(([a, b]) => `- ${a}, see ${b}`)],
  [1, fc.tuple(link, words).map(([to, hook]) => `\n| File | Why |\n|---|---|\n| ${to} | ${hook} |\n`)],
  [1, link.map((to) => `\nRead ${to} first.\n`)],
  [3, fc.constantFrom('', '## Work', '\n## Rules\n', '\nOld\n---', '<!-- a comment -->', '```\n- [x](alpha.md)\n```')],
]);
const filler = oneOf([
  [5, fc.constant([])],
  [1, fc.integer({ min: 185, max: 200 }).map((length) => Array.from({ length }, (_, i) => `- fact ${i}`))],
]);
const listing = (maxLength) => fc.array(listingBlock, { minLength: 1, maxLength, size: 'max' });
const index = fc
  .tuple(fc.constantFrom([], ['# Memory', ''], ['---', 'title: x', '---', '# Memory']), listing(6), filler, listing(5))
  .map((parts) => `${parts.flat().join('\n')}\n`);

const body = fc
  .array(
    fc.oneof(
      words,
      link.map((to) => `See ${to} too.`),
      fc.constantFrom('', `Push with ${TOKEN}`, '## Why'),
    ),
    { maxLength: 4 },
  )
  .map((all) => all.join('\n'));
const header = fc.record({
  name: fc.constantFrom(undefined, undefined, 'shared-name', 'A title'),
  description: fc.constantFrom('Plain words', 'Fix: the build', 'see #12 and [[alpha]]', '>\n  folded\n  text', null),
  type: fc.constantFrom('user', 'project', 'odd', null),
});
const noteText = (name) =>
  fc
    .tuple(fc.option(header, { freq: 6 }), body)
    .map(([head, text]) =>
      head
        ? note(head.name ?? name.split('/').at(-1), { description: head.description, type: head.type, body: text })
        : `${text}\n`,
    );

const lineEnds = fc.constantFrom(
  (text) => text,
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => text.replace(/\n(.*\n)?/g, '\r\n$1'),
);
const encoding = fc.constantFrom(
  (text) => Buffer.from(text),
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  (text) => Buffer.from(text.replaceAll('—', '\x97'), 'latin1'),
);
const file = (text) =>
  fc
    .tuple(text, lineEnds, encoding, fc.boolean())
    .map(([content, ends, encode, isOpen]) => encode(ends(isOpen ? content.trimEnd() : content)));

/** Bytes by path. */
export const storeFiles = fc.record(
  {
    'MEMORY.md': file(index),
    'hub.md': file(listing(4).map((blocks) => `${blocks.join('\n')}\n`)),
    ...Object.fromEntries(STEMS.map((name) => [`${name}.md`, file(noteText(name))])),
  },
  { requiredKeys: [] },
);
