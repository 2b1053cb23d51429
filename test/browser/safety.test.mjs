import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { browserTest, buttonNamed } from '../support/browser.mjs';
import { folder, note, serve, snapshot } from '../support/sandbox.mjs';

/** Another site, on another loopback port, that notes what it is asked for. */
async function neighbour(t) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader('content-type', 'text/html').end('<link rel="icon" href="data:,">');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

const storeOf = (text) => folder({ 's/memory/MEMORY.md': '- [A](a.md)\n', 's/memory/a.md': text });
const hash = '#/store/s/memory?file=a.md';

browserTest(
  'a note can load nothing, run nothing and restyle nothing; its markup stays text',
  async ({ t, page, open }) => {
    const { requests, url } = await neighbour(t);
    const markup = [
      `<img src="${url}/img" onerror="window.ran = 1">`,
      '<script>window.ran = 1</script>',
      `<style>body { display: none; background: url(${url}/css) }</style>`,
      `<link rel="stylesheet" href="${url}/sheet"><iframe src="${url}/frame"></iframe>`,
      '<p class="toasts" style="position: fixed">Run just <recipe></p>',
    ];
    const body = [...markup, `![chart](${url}/picture) [click](javascript:window.ran=1) [web](${url}/page)`].join(
      '\n\n',
    );
    await open(['--root', storeOf(note('<b>a</b>', { description: '<img src=x>', body }))], { hash });

    const prose = page.locator('.prose');
    const text = await prose.textContent();
    for (const line of markup) assert.ok(text.includes(line.slice(0, 8)), line);
    assert.match(text, /Run just <recipe>/);
    assert.equal(
      await page
        .locator('.reader')
        .locator('img, script, style, link, iframe, b, [style], [href^="javascript"]')
        .count(),
      0,
    );
    assert.equal(await prose.getByRole('link', { name: 'web' }).getAttribute('rel'), 'noreferrer noopener');
    await prose.getByText('click').click();
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.deepEqual(requests, []);
  },
);

browserTest(
  'the content security policy holds even for markup that reached the page',
  async ({ t, page, open, expectError }) => {
    const { requests, url } = await neighbour(t);
    expectError(/Content Security Policy/);
    await open(['--root', storeOf('text')], { hash });
    const display = await page.evaluate(async (other) => {
      document.body.insertAdjacentHTML(
        'beforeend',
        `<style>body { display: none }</style><img id="probe" src="${other}/img">`,
      );
      await new Promise((resolve) => document.querySelector('#probe').addEventListener('error', resolve));
      return getComputedStyle(document.body).display;
    }, url);
    assert.equal(display, 'grid');
    assert.deepEqual(requests, []);
  },
);

browserTest(
  'a page on another loopback port can neither read nor change anything',
  async ({ t, page, expectError }) => {
    const root = storeOf('a private fact');
    const original = snapshot(root);
    const app = await serve(t, ['--root', root]);
    // Even a caller that has somehow learnt a plan's id must not be able to apply it.
    const { plan } = (await app.call('/api/stores/s/preview', { kind: 'delete-all' })).body;
    expectError(/CORS|ERR_|40[35]|Content Security Policy/);
    await page.goto((await neighbour(t)).url);

    const outcomes = await page.evaluate(
      async ({ port, body }) => {
        const attempts = ['localhost', '127.0.0.1'].flatMap((name) => {
          const api = `http://${name}:${port}/api/stores`;
          return [
            fetch(`${api}/s/file?path=a.md`),
            fetch(api, { mode: 'no-cors' }),
            fetch(`${api}/s/apply`, { method: 'POST', headers: { 'content-type': 'application/json' }, body }),
            fetch(`${api}/s/apply`, { method: 'POST', mode: 'no-cors', body }),
          ];
        });
        return Promise.all(attempts.map((attempt) => attempt.then((response) => response.text()).catch(() => '')));
      },
      { port: app.port, body: JSON.stringify({ plan }) },
    );
    assert.deepEqual(outcomes, Array(8).fill(''));
    assert.deepEqual(snapshot(root), original);
    assert.equal((await app.call('/api/stores/s/apply', { plan })).status, 200, 'the plan itself was good');
  },
);

for (const [name, line] of [
  ['a megabyte of [', '['.repeat(1_000_000)],
  ['text that stalls the Markdown parser', '[a](*_'.repeat(60_000)],
]) {
  browserTest(`${name} is shown as source, and the page goes on working`, async ({ page, open }) => {
    await open(['--root', storeOf(line)], { hash });
    await page.getByText('too long or tangled').waitFor();
    await page.locator('.index-row').click();
    await page.locator('.prose').getByRole('link', { name: 'A' }).waitFor();
  });
}

browserTest('with --token the printed URL works, reloads, and no other does', async ({ page, open, expectError }) => {
  const { origin } = await open(['--root', storeOf('a private fact'), '--token'], { hash });
  await page.locator('.prose').waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await page.reload();
  await page.locator('.prose').waitFor();

  expectError(/401/);
  await page.evaluate(() => localStorage.clear());
  await page.goto(origin);
  await page.getByText('Open the URL that it printed').waitFor();
});

browserTest('with --read-only a change can be previewed but not applied', async ({ page, open }) => {
  await open(['--root', storeOf('text'), '--read-only'], { hash });
  await buttonNamed(page, 'Delete…').click();
  await page.locator('.diff').first().waitFor();
  assert.equal(await page.locator('dialog [type="submit"]').isDisabled(), true);
});
