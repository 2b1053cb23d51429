// Short ways to state a store and a change to it.
import assert from 'node:assert/strict';
import { storeWith } from './engine.mjs';
import { note, read, snapshot } from './sandbox.mjs';

export const lines = (...texts) => `${texts.join('\n')}\n`;
export const crlf = (text) => text.replaceAll('\n', '\r\n');

/** A plain note for each stem, keyed by file name. */
export function notes(...stems) {
  return Object.fromEntries(stems.map((stem) => [`${stem}.md`, note(stem.split('/').at(-1))]));
}

/** A store with this index, the notes a, b and c, and any other files. */
export function indexed(index, files = {}) {
  const store = storeWith({ ...(index === null ? {} : { 'MEMORY.md': index }), ...notes('a', 'b', 'c'), ...files });
  return { ...store, text: (file = 'MEMORY.md') => read(store.dir, file) };
}

export async function fixOf(store, rule, label) {
  const isForOneRow = ({ change }) => change && change.kind !== 'tidy';
  const [{ fixes }] = (await store.findings(rule)).filter((finding) => finding.fixes.some(isForOneRow));
  return (label ? fixes.find((fix) => fix.label === label) : fixes[0]).change;
}

/** Asserts that exactly the `expected` files change (null: deleted), and that undo restores every byte. */
export async function assertChange(store, request, expected) {
  const before = snapshot(store.dir);
  const preview = await store.preview(request);
  assert.deepEqual(snapshot(store.dir), before, 'a preview writes nothing');
  const { id } = await store.change(request);
  const wanted = { ...before };
  for (const [file, content] of Object.entries(expected)) {
    if (content === null) delete wanted[file];
    else wanted[file] = Buffer.from(content).toString('latin1');
  }
  assert.deepEqual(snapshot(store.dir), wanted);
  assert.deepEqual(preview.after, (await store.open()).store.load.meter, 'the projected meter comes true');
  await store.undo(id);
  assert.deepEqual(snapshot(store.dir), before);
  return preview;
}

export async function assertRefused(store, attempt, code, message) {
  const before = [snapshot(store.dir), await store.log()];
  await assert.rejects(attempt, { code, message });
  assert.deepEqual([snapshot(store.dir), await store.log()], before);
}
