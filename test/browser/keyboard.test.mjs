import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { browserTest } from '../support/browser.mjs';
import { folder, note } from '../support/sandbox.mjs';

const NAMES = ['apples', 'bees', 'cider', 'ditch'];

/** Old enough to come up in Review. */
const lapsed = (name, body) => `---\nname: ${name}\ntype: project\nmodified: 2020-01-01\n---\n${body}\n`;

function orchard() {
  const index = [...NAMES, 'gone'].map((name) => `- [${name}](${name}.md) — on ${name}\n`).join('');
  const notes = NAMES.map((name) => [`orchard/memory/${name}.md`, note(name, { body: `All about ${name}.` })]);
  return folder({
    'orchard/memory/MEMORY.md': index,
    ...Object.fromEntries(notes),
    'pond/memory/newts.md': lapsed('newts', 'Crested newts breed here.'),
    'pond/memory/reeds.md': lapsed('reeds', 'Cut in winter.'),
  });
}

function driving(page) {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ timeout: 10_000 });
  const closed = () => page.locator('dialog').waitFor({ state: 'detached' });
  const confirm = async () => {
    await see('dialog [type="submit"]:focus');
    await press('Enter');
    await closed();
  };
  const palette = async (typed) => {
    await press('Control+k');
    await page.keyboard.type(typed);
    await press('Enter');
  };
  return { press, see, closed, confirm, palette };
}

browserTest('a whole journey needs no mouse', async ({ page, open }) => {
  const root = orchard();
  const read = (file) => readFileSync(join(root, 'orchard/memory', file), 'utf8');
  const { press, see, closed, confirm, palette } = driving(page);
  await open(['--root', root]);
  await see('.sidebar a', 'orchard');
  await press('Tab');
  await see('.skip-link:focus');
  await press('Enter');
  await see('main:focus-within');

  await press('s', 'j', 'ArrowDown', 'Enter');
  await see('.finding', 'gone.md');
  await press('j', 'ArrowDown');
  await see('.finding:focus', 'gone.md');
  await press('Enter');
  await confirm();
  assert.doesNotMatch(read('MEMORY.md'), /gone/);
  await see('main :focus-visible');

  await press('2');
  await see('.row');
  await press('j', 'ArrowDown', 'Enter');
  await see('.reader:focus', 'All about bees');
  await press('e');
  await see('textarea:focus');
  await press('Control+End');
  await page.keyboard.type('They swarm.');
  await press('Control+s');
  await see('.reader:focus .prose', 'They swarm.');
  await press('Escape', 'Shift+J', 'Shift+ArrowDown');
  await see('.list-footer', '3 selected');
  await press('Shift+K');
  await see('.list-footer', '2 selected');
  await press('*');
  await see('.list-footer', '4 selected');
  await press('Escape', 'd');
  await confirm();
  assert.doesNotMatch(read('MEMORY.md'), /cider/);
  await see('.row:focus-within', 'ditch');
  await press('u');
  await confirm();
  assert.match(read('cider.md'), /All about cider/);

  await palette('aples');
  await see('.reader', 'All about apples');
  await press('a');
  await confirm();
  assert.doesNotMatch(read('MEMORY.md'), /apples\.md/);
  await palette('rename');
  await see('dialog h2', 'Rename');
  await press('Escape');
  await closed();
  await see('main :focus-visible');

  // The key that is T on a Russian keyboard.
  const theme = () => page.locator('html').getAttribute('data-theme');
  await page.locator('body').dispatchEvent('keydown', { key: 'е', code: 'KeyT' });
  assert.equal(await theme(), 'dark');
  await press('?');
  await see('.key-help input:focus');
  await press('Space', 'Escape');
  await closed();
  await press('t');
  assert.equal(await theme(), 'dark');
  await palette('single-key');
  await press('t');
  assert.equal(await theme(), 'system');

  await press('/');
  await page.keyboard.type('store:pond crestde');
  await see('.search .remark', '“crested” was used');
  await press('Enter');
  await see('.reader', 'Crested newts');
  await page.goBack();
  await see('.result', 'newts.md');
  await page.reload();
  await see('.result', 'newts.md');
  await press('Escape');
  await closed();
  assert.doesNotMatch(page.url(), /search/);
});

browserTest('Reload and Back return to the same place in the notes and in Review', async ({ page, open }) => {
  const { press, see, palette } = driving(page);
  await open(['--root', orchard()], { hash: '#/store/pond/memory?reach=nowhere&order=oldest&file=reeds.md&edit=1' });
  await see('textarea:focus');
  await press('Escape');
  await see('.reader .prose', 'Cut in winter');
  await page.goBack();
  await page.reload();
  await see('textarea:focus');
  assert.equal(await page.getByLabel('Order').inputValue(), 'oldest');

  await palette('review');
  await see('.review-stage', 'Crested newts');
  await press('s');
  await see('.review-stage', 'Cut in winter');
  await page.reload();
  await see('.review-stage', 'Cut in winter');
  await press(']');
  await see('.segments [aria-current="true"]', 'Changes');
  await page.goBack();
  await see('.review-stage', 'Cut in winter');
});
