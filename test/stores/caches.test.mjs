import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { search } from '../../dist/lib/actions/search.js';
import { briefStores } from '../../dist/lib/actions/store-list.js';
import { describeStore, summarise } from '../../dist/lib/actions/stores.js';
import { Workspace } from '../../dist/lib/actions/workspace.js';
import { hostAt } from '../support/engine.mjs';
import { FIXTURES, folder, note } from '../support/sandbox.mjs';

const NAMES = ['alpha', 'beta', 'gamma', 'deep/delta'];
const BODIES = [
  'Kilns cool overnight before glazed bowls come out.',
  'See [[beta]] and [[gama]].',
  '- [A](alpha.md)\n- [G](gamma.md)',
  'password: hunter2hunter2',
];
const INDEXES = [
  '- [A](alpha.md) — kiln\n- [[named]]\n',
  '- [D](deep/delta.md)\n- [X](gone.md)\n',
  `${'prose\n'.repeat(200)}- [B](beta.md)\n`,
];

const name = fc.constantFrom(...NAMES);
const changes = fc.oneof(
  fc.tuple(name, fc.constantFrom(...BODIES), fc.constantFrom('named', 'other')).map(
    ([stem, body, called]) =>
      (dir) =>
        writeFileSync(join(dir, `${stem}.md`), note(called, { body })),
  ),
  name.map((stem) => (dir) => appendFileSync(join(dir, `${stem}.md`), 'More on the kiln.\n')),
  name.map((stem) => (dir) => rmSync(join(dir, `${stem}.md`), { force: true })),
  fc.constantFrom(...INDEXES).map((text) => (dir) => writeFileSync(join(dir, 'MEMORY.md'), text)),
  fc.constant((dir) => rmSync(join(dir, 'MEMORY.md'), { force: true })),
  fc.constant((dir) => appendFileSync(join(dir, '..', '..', 'linked.md'), 'A kiln behind a link.\n')),
  fc.constant((dir) => {
    rmSync(join(dir, 'link.md'), { force: true });
    symlinkSync(join(dir, '..', '..', 'linked.md'), join(dir, 'link.md'));
  }),
  fc.constant((dir) => {
    rmSync(`${dir}-old`, { recursive: true, force: true });
    renameSync(dir, `${dir}-old`);
    mkdirSync(join(dir, 'deep'), { recursive: true });
  }),
);

async function everything(workspace) {
  const list = await briefStores(workspace, workspace.survey());
  const found = await search(workspace, workspace.recentSurvey(), 'kiln', 0, 50);
  return { list, found, store: describeStore(await workspace.openById('-shop', true), { advice: true, paths: false }) };
}

test('after any run of outside changes, a workspace that watches and remembers answers as a new one does', async () => {
  const law = async (steps) => {
    const home = folder({
      '.claude/projects/-shop/memory/deep/delta.md': note('delta'),
      '.claude/projects/linked.md': note('linked'),
    });
    const kept = new Workspace(hostAt(home), { watch: true });
    for (const step of steps) {
      step(join(home, '.claude/projects/-shop/memory'));
      // Outside Linux, the system takes a moment to report a change.
      await sleep(process.platform === 'linux' ? 2 : 300);
      assert.deepEqual(await everything(kept), await everything(new Workspace(hostAt(home))));
    }
    kept.watcher.close();
  };
  await fc.assert(fc.asyncProperty(fc.array(changes, { minLength: 6, maxLength: 12 }), law), { seed: 3, numRuns: 15 });
});

test('a store that is marked from its index alone gets the mark that reading it all gives', async () => {
  const root = join(FIXTURES, 'forms');
  const host = hostAt(folder(), { root, sandbox: root, readOnly: true });
  const [quick, full] = [new Workspace(host), new Workspace(host)];
  const briefs = await briefStores(quick, quick.survey());
  assert.equal(briefs.length, readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).length);
  assert.ok(
    quick.survey().stores.some((location) => quick.glance(location)),
    'some were not read',
  );
  for (const brief of briefs) {
    const {
      errors: _errors,
      warnings: _warnings,
      environment: _environment,
      ...summary
    } = summarise(await full.openById(brief.id));
    assert.deepEqual(brief, summary);
  }
});
