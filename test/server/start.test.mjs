import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Workspace } from '../../dist/lib/actions/workspace.js';
import { startServer } from '../../dist/lib/http/server.js';
import { send } from '../support/homes.mjs';
import { folder, read, run, serve } from '../support/sandbox.mjs';

const linux = { skip: process.platform !== 'linux' };

/** Makes sure that the port is taken, whether or not something else has it already. */
async function occupy(t, port) {
  const holder = createServer();
  t.after(() => holder.close());
  await once(holder.listen(port, '127.0.0.1'), 'listening').catch((error) => assert.equal(error.code, 'EADDRINUSE'));
  return holder.address()?.port ?? port;
}

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 1500, `Gave up waiting for ${condition}`);
    await sleep(20);
  }
}

/** A PATH whose only program writes down what it is asked to open. */
function fakeOpener() {
  const bin = folder({ 'xdg-open': '#!/bin/sh\necho "$1" >> "$HOME/opened"\n' });
  chmodSync(join(bin, 'xdg-open'), 0o755);
  const home = folder();
  const opened = () => (existsSync(join(home, 'opened')) ? read(home, 'opened') : '');
  return { home, env: { PATH: bin }, defaults: ['--port', '0'], opened };
}

test('the server listens on 127.0.0.1 alone', async (t) => {
  const workspace = new Workspace({ home: folder() });
  const { server } = await startServer(workspace, { port: 0, orNext: false, token: null, demo: false });
  t.after(() => server.close());
  assert.equal(server.address().address, '127.0.0.1');
});

test('a taken default port moves on, and an empty home is served', async (t) => {
  await occupy(t, 4173);
  const app = await serve(t, [], { defaults: ['--no-open'] });
  assert.ok(app.port > 4173 && app.port < 4273);
  assert.equal(app.url, `http://localhost:${app.port}`);
  assert.deepEqual((await app.call('/api/stores')).body.stores, []);
  await until(() => app.stderr().includes('Port 4173 is in use'));
});

test('a taken explicit port is an error', async (t) => {
  const port = await occupy(t, 0);
  const { status, stdout, stderr } = run(['--no-open', '-p', String(port)]);
  assert.deepEqual([status, stdout], [3, '']);
  assert.match(stderr, new RegExp(`Port ${port} is already in use`));
});

test('the browser is opened at the printed URL, unless --no-open is given', linux, async (t) => {
  const opener = fakeOpener();
  await (await serve(t, ['--no-open'], opener)).call('/api/stores');
  const app = await serve(t, [], opener);
  await until(() => opener.opened().includes(app.url));
  assert.equal(opener.opened(), `${app.url}\n`);
});

test('with no way to open a browser, it says so and keeps serving', linux, async (t) => {
  const app = await serve(t, [], { env: { PATH: folder() }, defaults: ['--port', '0'] });
  await until(() => app.stderr().includes('could not be opened'));
  assert.equal((await app.call('/api/stores')).status, 200);
});

test('--token locks the API, and the token is in no process’s arguments', linux, async (t) => {
  const opener = fakeOpener();
  const app = await serve(t, ['--token'], opener);
  const token = new URL(app.url).searchParams.get('token');
  const status = async (authorization) => (await send(app.port, '/api/stores', { headers: { authorization } })).status;
  assert.deepEqual([await status(''), await status('Bearer wrong'), await status(`Bearer ${token}`)], [401, 401, 200]);
  assert.equal((await app.call('/api/stores/x/preview', { kind: 'delete-all' })).status, 401);
  assert.equal((await app.call(`/api/stores?token=${token}`)).status, 200);

  await until(() => opener.opened().endsWith('\n'));
  const page = opener.opened().trim();
  assert.ok(!page.includes(token) && read(page).includes(app.url));
  await app.stop();
  assert.equal(existsSync(page), false);
});
