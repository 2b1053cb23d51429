// Runs a real Claude Code, in a temporary home with a made-up key, against a loopback stand-in for the Messages API.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { materialise, slug } from '../support/materialise.mjs';

/** Keeps every request. Asks the client to Read `readPath` first, if given; then says "ok". */
async function startMock(readPath) {
  const requests = [];
  const server = createServer(async (req, res) => {
    if (req.method !== 'POST' || req.url.split('?')[0] !== '/v1/messages') return res.writeHead(404).end();
    const body = await json(req);
    const read = requests.push(body) === 1 && readPath;
    const [block, delta] = read
      ? [
          { type: 'tool_use', id: 'toolu_1', name: 'Read', input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify({ file_path: readPath }) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'ok' },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${requests.length}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [],
      usage,
    };
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: read ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ])
      res.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    res.end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return { requests, server, url: `http://127.0.0.1:${server.address().port}` };
}

const strings = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings));

/** The files a request carries, in order. Each sits under a "Contents of <path>" line; a nested AGENTS.md comes by a hook. */
function filesIn(request) {
  return strings(request.messages).flatMap((text) => {
    const parts = text
      .split(/^(?:tool\.call hook additional context: )?Contents of (\/.*?)(?: \([^()\n]*\))?:\n/m)
      .slice(1);
    return parts.flatMap((path, i) =>
      i % 2 ? [] : [{ path, text: parts[i + 1].split('</system-reminder>')[0].trim() }],
    );
  });
}

/** Finds the last loaded line in the file on disk by its text, so no loading rule is assumed. */
function describeIndex(sent, onDisk) {
  const lines = sent
    .split('\n')
    .filter((line) => line.startsWith('>'))
    .map((line) => line.slice(2));
  if (lines.length === 0) throw new Error('the index was sent in a form this recorder does not know');
  const truncated = lines.at(-1).startsWith('WARNING:');
  const text = (truncated ? lines.slice(0, -2) : lines).join('\n');
  const last = text.trimEnd().split('\n').at(-1);
  const hits = onDisk.split('\n').flatMap((line, i) => (line.includes(last) ? [i + 1] : []));
  if (hits.length !== 1) throw new Error('the last loaded line must be unique within MEMORY.md');
  return { text, lastLoadedLine: hits[0], truncated, loadedLines: text.split('\n').length };
}

/** Starts the client at `claude` in the tree that the case describes, and gives what it sent, as a case's `expected`. */
export async function observe(claude, testCase, dir) {
  const { root, cwd, env } = materialise(testCase, dir);
  const mock = await startMock(testCase.read && join(root, testCase.read));
  const run = (...args) => {
    const running = promisify(execFile)(claude, args, {
      cwd,
      timeout: 120_000,
      env: {
        PATH: process.env.PATH,
        TMPDIR: mkdtempSync(join(root, 'tmp-')),
        ANTHROPIC_API_KEY: 'made-up-key',
        ANTHROPIC_BASE_URL: mock.url,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        ...env,
      },
    });
    running.child.stdin.end();
    return running;
  };
  let claudeVersion;
  try {
    claudeVersion = (await run('--version')).stdout.split(' ')[0];
    await run('-p', 'hi');
  } finally {
    mock.server.close();
  }

  const relative = (path) => {
    if (!path.startsWith(`${root}/`))
      throw new Error(`${path} was loaded from outside the case; choose another TMPDIR`);
    const name = path.slice(root.length + 1);
    const hashed = slug(cwd).length > 200; // the hash covers the temporary root, so it cannot be stored
    return (hashed ? name.replace(slug(cwd), `{slug:${testCase.cwd}}`) : name).replace(slug(root), '{rootSlug}');
  };
  const names = (files) => {
    const list = files.map((file) => relative(file.path));
    return testCase.anyOrder ? list.sort() : list;
  };

  const [first, second] = mock.requests;
  const quoted = strings(first.system).join('\n').split('`');
  const memoryDir = quoted.find((part) => part.startsWith(`${root}/`) && part.endsWith('/'))?.slice(0, -1);
  const files = filesIn(first);
  const sent = memoryDir && files.find((file) => file.path === join(memoryDir, 'MEMORY.md'));
  const instructions = files.filter((file) => file !== sent);
  const { text, ...index } = sent ? describeIndex(sent.text, readFileSync(sent.path, 'utf8')) : {};

  const expected = {
    claudeVersion,
    memoryDir: memoryDir ? relative(memoryDir) : null,
    index: sent ? index : null,
    instructions: names(instructions),
  };
  if (testCase.read) expected.afterRead = names(filesIn(second).slice(files.length));
  if (testCase.keepText && sent) expected.index.text = text;
  if (testCase.keepText && instructions.length) expected.texts = instructions.map((file) => file.text);
  return expected;
}
