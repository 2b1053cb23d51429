// Where the laws are tried: in memory, for many quick runs, or on disk through the real journal.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildStore, everyFile } from '../../dist/lib/core/memory/store.js';
import { projectStore } from '../../dist/lib/core/plans/plan.js';
import { planReversal } from '../../dist/lib/core/plans/undo.js';
import { bytesOf } from '../../dist/lib/core/text/source.js';
import { StoreReader } from '../../dist/lib/disk/store-reader.js';
import { commit } from '../../dist/lib/journal/commit.js';
import { planReversalOf } from '../../dist/lib/journal/history.js';
import { describeLog } from '../../dist/lib/journal/log.js';
/**
 * @typedef {import('../../dist/lib/core/memory/store.js').Store} Store
 * @typedef {import('../../dist/lib/core/plans/plan.js').Plan} Plan
 * @typedef {Exclude<import('../../dist/lib/core/plans/request.js').ChangeRequest, { kind: 'undo' }>} Request
 * @typedef {object} Bench
 * @property {() => Store} store
 * @property {(id: string) => Plan} planUndo
 * @property {(plan: Plan) => Promise<string>} apply Gives the operation's id.
 * @property {(path: string, bytes: Uint8Array) => void} write As another program would.
 */

/** @param {Store} store @returns {Map<string, Uint8Array>} */
export function contentsOf(store) {
  const readable = everyFile(store).filter((note) => !note.problem);
  return new Map(readable.map((note) => [note.file, bytesOf(note.source)]));
}

/** @param {Record<string, Uint8Array>} files @returns {Store} */
export function storeOf(files) {
  const empty = buildStore({ owner: 'session', index: null, notes: new Map(), skipped: [], ignoreCase: false });
  const entries = Object.entries(files);
  return projectStore(
    empty,
    entries.map(([path, after]) => ({ path, before: null, after })),
  );
}

/** @param {Store} store @returns {Bench} */
export function inMemory(store) {
  let now = store;
  /** @type {(Plan & { id: string, time: string })[]} */
  const records = [];
  /** @param {string} id */
  const changesOf = (id) => new Map(records.find((record) => record.id === id)?.changes.map((c) => [c.path, c]));
  return {
    store: () => now,
    planUndo(id) {
      const contents = contentsOf(now);
      return planReversal({ log: describeLog(records), changesOf, current: (path) => contents.get(path) ?? null }, id);
    },
    async apply(plan) {
      const id = `${String(records.length + 1).padStart(4, '0')}-0000`;
      records.push({ ...plan, id, time: '' });
      now = projectStore(now, plan.changes);
      return id;
    },
    write(path, after) {
      now = projectStore(now, [{ path, before: null, after }]);
    },
  };
}

/** @param {string} dir The real path of a store that may be ruined. @returns {Bench} */
export function onDisk(dir) {
  const place = { home: dir, cwd: dir, managedDir: dir, root: dir, sandbox: dir };
  const journal = { dir, host: { ...place, env: {}, platform: process.platform, readOnly: false, now: Date.now } };
  const reader = new StoreReader(dir, 'session', null);
  return {
    store: () => reader.read(),
    planUndo: (id) => planReversalOf(journal, id),
    apply: async (plan) => (await commit(journal, plan)).id,
    write: (path, bytes) => writeFileSync(join(dir, path), bytes),
  };
}
