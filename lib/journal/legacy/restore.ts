import { join } from 'node:path';
import { Refusal } from '../../core/errors.js';
import { INDEX_FILE } from '../../core/memory/paths.js';
import { type Change, type Plan, planOf } from '../../core/plans/plan.js';
import { rebase } from '../../core/plans/rebase.js';
import { lineTexts } from '../../core/text/diff.js';
import { bytesOf, decode, sourceOf } from '../../core/text/source.js';
import { applySplices, insertLines } from '../../core/text/splice.js';
import { statOrNull } from '../../disk/files.js';
import type { Journal } from '../confine.js';
import { TRASH } from '../record.js';
import { readCurrent } from '../undo.js';
import { afterMerge, afterUnlink, findByHash, prefixWithHash } from './reconstruct.js';
import { type LegacyCopy, type LegacyRecord, readPayload } from './records.js';

// That tool read and wrote everything as UTF-8, and its hashes and line numbers assume so.
const asText = (bytes: Uint8Array | null): string => Buffer.from(bytes ?? []).toString('utf8');
const asBytes = (text: string): Uint8Array => bytesOf(sourceOf(text));

/** An ordinary plan, merged into the files as they are now. The record and its payloads stay where they are. */
export function planLegacyRestore(journal: Journal, record: LegacyRecord): Plan {
  const remarks: string[] = [];
  const change = (path: string, restore: (current: Uint8Array | null) => Uint8Array | null): Change => {
    const before = readCurrent(journal, path);
    try {
      return { path, before, after: restore(before) };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'clash') throw error;
      throw new Refusal('clash', `“${record.label}” cannot be undone without losing something: ${error.message}`);
    }
  };

  const changes = record.deleted.map(({ path, payload }): Change => {
    const saved = readPayload(journal.dir, payload ?? '');
    const stats = statOrNull(join(journal.dir, TRASH, payload ?? ''));
    const planned = change(path, (current) => rebase({ path, before: null, after: saved }, current));
    return stats && !planned.before
      ? { ...planned, traits: { mode: stats.mode & 0o777, mtimeMs: stats.mtimeMs } }
      : planned;
  });
  for (const copy of record.edited)
    changes.push(change(copy.path, (current) => restoreEdit(journal, record, copy, current, remarks)));
  if (record.removedLines.length > 0)
    changes.push(change(INDEX_FILE, (current) => restoreLines(record, current, remarks)));
  return planOf(`Undo: ${record.label}`, changes, remarks);
}

function restoreEdit(
  journal: Journal,
  record: LegacyRecord,
  copy: LegacyCopy,
  current: Uint8Array | null,
  remarks: string[],
): Uint8Array | null {
  const { path, payload } = copy;
  if (!current) {
    remarks.push(`${path} has been deleted since, and stays deleted.`);
    return null;
  }
  const saved = payload === null ? null : readPayload(journal.dir, payload);
  const [before, now] = [asText(saved), asText(current)];
  let after: string | null;
  if (record.kind === 'wikilink') after = afterUnlink(before, record.detail);
  else if (path === INDEX_FILE) after = findByHash(before, now, record.indexHashAfter, record.movedLine);
  else {
    const moved = { heading: record.detail, text: asText(readPayload(journal.dir, record.deleted[0]?.payload ?? '')) };
    after = afterMerge(before, now, moved);
  }
  if (after === now) return saved;
  if (after !== null) return rebase({ path, before: asBytes(after), after: saved }, current);
  remarks.push(
    `${path} has changed too much to tell that edit from later ones, so its old lines come back and none is removed.`,
  );
  return rebase({ path, before: null, after: saved ?? current }, current);
}

/** A delete kept the lines that it took out of the index, and no copy of the file. */
function restoreLines(record: LegacyRecord, current: Uint8Array | null, remarks: string[]): Uint8Array | null {
  if (!current) {
    remarks.push(`There is no ${INDEX_FILE} now, so the entries are not put back.`);
    return null;
  }
  const now = asText(current);
  const after = decode(current).encoding === 'utf-8' ? prefixWithHash(now, record.indexHashAfter) : null;
  if (after !== null) {
    const lines = after.split('\n');
    for (const { index, text } of record.removedLines) lines.splice(index, 0, text);
    return rebase({ path: INDEX_FILE, before: asBytes(after), after: asBytes(lines.join('\n')) }, current);
  }
  const source = decode(current);
  const present = new Set(lineTexts(source.text));
  const missing = record.removedLines
    .map(({ text }) => text.replace(/^\ufeff|\r$/g, ''))
    .filter((text) => !present.has(text));
  if (missing.length === 0) return current;
  remarks.push(`${INDEX_FILE} has been rewritten since, so the entries go at its end.`);
  return applySplices(source, [insertLines(source.text, source.text.length, missing)]);
}
