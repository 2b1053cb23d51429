import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyDialog, browserTest, buttonNamed } from '../support/browser.mjs';
import { folder, note, read } from '../support/sandbox.mjs';

const hash = '#/store/farm/memory?file=eggs.md';
const EGGS = 'Six a day.\r\nBrown ones.\nSee [[coop]].';

function farm() {
  const root = folder({
    'farm/memory/MEMORY.md': '- [Eggs](eggs.md)\n- [Coop](coop.md)\n',
    'farm/memory/eggs.md': EGGS,
    'farm/memory/coop.md': note('coop', { body: 'TODO: mend the door' }),
  });
  return { root, dir: join(root, 'farm', 'memory') };
}

const source = (page) => page.getByLabel(/^Source of/);
const retype = async (page, from, to) => source(page).fill((await source(page).inputValue()).replace(from, to));

browserTest(
  'a draft is previewed, outlives a reload, and is saved with no other byte changed',
  async ({ page, open }) => {
    const { root, dir } = farm();
    await open(['--root', root], { hash });
    await buttonNamed(page, 'Edit').click();
    await retype(page, 'Six', '**Nine**');
    await page.locator('.beside strong', { hasText: 'Nine' }).waitFor();
    await page.locator('.beside').getByRole('link', { name: 'coop' }).click();
    await page.getByText('Leave without saving?').waitFor();
    await buttonNamed(page, 'Cancel').click();
    page.on('dialog', (dialog) => dialog.accept());
    await page.reload();
    await page.getByText('Not saved').waitFor();
    await page.keyboard.press('Control+s');
    await page.locator('.editor').waitFor({ state: 'detached' });
    assert.equal(read(dir, 'eggs.md'), EGGS.replace('Six', '**Nine**'));
  },
);

browserTest('a clash shows both versions and keeps the draft', async ({ page, open, expectError }) => {
  const { root, dir } = farm();
  expectError(/409/);
  await open(['--root', root], { hash: `${hash}&edit=1` });
  await retype(page, 'Six', 'Nine');
  writeFileSync(join(dir, 'eggs.md'), EGGS.replace('Six', 'Two'));
  await buttonNamed(page, 'Save').click();
  await page.getByLabel('The file as it is now').getByText('Two a day').waitFor();
  assert.match(await source(page).inputValue(), /^Nine/);
  assert.match(read(dir, 'eggs.md'), /^Two/);
  await buttonNamed(page, 'Keep my draft').click();
  await buttonNamed(page, 'Save').click();
  await page.locator('.editor').waitFor({ state: 'detached' });
  assert.equal(read(dir, 'eggs.md'), EGGS.replace('Six', 'Nine'));
});

browserTest('the index is edited with its projected meter', async ({ page, open }) => {
  const { root } = farm();
  await open(['--root', root], { hash: '#/store/farm/memory' });
  await buttonNamed(page, 'Edit').click();
  await retype(page, /^/, '- More\n'.repeat(199));
  await page.locator('.editor .gauge', { hasText: '201' }).waitFor();
  await buttonNamed(page, 'Save').click();
  await page.getByText('These lines drop below the cutoff').waitFor();
  await applyDialog(page);
  await page.locator('.editor').waitFor({ state: 'detached' });
  assert.equal(await page.getByText('unsaved draft').count(), 0);
});

browserTest('a note is archived, brought back and renamed from the reader', async ({ page, open }) => {
  const { root, dir } = farm();
  await open(['--root', root], { hash: '#/store/farm/memory?file=coop.md' });
  await buttonNamed(page, 'Archive…').click();
  await page.locator('dialog').getByText('“TODO: mend the door”').waitFor();
  await applyDialog(page);
  await buttonNamed(page, 'Bring back…').click();
  await applyDialog(page);
  await buttonNamed(page, 'More for this memory').click();
  await buttonNamed(page, 'Rename…').click();
  await page.getByLabel('File name').fill('hutch');
  await applyDialog(page);
  await page.locator('.reader').getByText('mend the door').waitFor();
  assert.match(page.url(), /file=hutch.md/);
  assert.equal(read(dir, 'MEMORY.md'), '- [Eggs](eggs.md)\n- [Coop](hutch.md)\n');
});
