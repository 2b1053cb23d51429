import { randomBytes } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Workspace } from '../actions/workspace.js';
import { messageOf, Refusal } from '../core/errors.js';
import { type Host, thisMachine } from '../disk/host.js';
import { type Command, EXIT, wholeNumber } from './command.js';
import { tuneEngine } from './engine-tuning.js';
import { prepare } from './session.js';
import { print, styled, tell } from './terminal.js';

const DEFAULT_PORT = 4173;

export const serveCommand: Command = {
  name: '',
  usage: '',
  summary: 'open the app in the browser',
  words: [0, 0],
  flags: {
    port: { short: 'p', value: 'N', help: `listen on port N (default ${DEFAULT_PORT}, or the next free one)` },
    'no-open': { help: 'do not open the browser' },
    demo: { help: 'use a temporary sample home instead of yours' },
    token: { help: 'lock the API to the printed URL, on a machine with other users' },
    version: { short: 'v', help: 'print the version' },
  },
  async run(args) {
    const demo = args.has('demo');
    if (demo && args.has('root')) throw new Refusal('bad-input', '--demo and --root cannot be used together.');
    const chosenPort = wholeNumber(args, 'port', 0, 65_535);
    const machine = thisMachine({ root: args.value('root'), readOnly: args.has('read-only') });
    const token = args.has('token') ? randomBytes(24).toString('base64url') : null;
    const stopped = new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
    });

    const workspace = new Workspace(demo ? await demoHost(machine) : machine, { watch: true });
    await prepare(workspace);
    const { startServer } = await import('../http/server.js');
    const onBug = (error: unknown): void => {
      for (const line of ((error instanceof Error && error.stack) || messageOf(error)).split('\n')) tell(line);
    };
    const { server, port } = await startServer(workspace, {
      port: chosenPort ?? DEFAULT_PORT,
      orNext: chosenPort === undefined,
      token,
      demo,
      onBug,
    });
    const url = `http://localhost:${port}${token ? `/?token=${token}` : ''}`;

    print(args.has('json') ? JSON.stringify({ url, port }) : url);
    if (chosenPort === undefined && port !== DEFAULT_PORT)
      tell(`Port ${DEFAULT_PORT} is in use, so this is on ${port}.`);
    tell(styled('dim', `${demo ? 'This is a sample home, removed when you stop. ' : ''}Press Ctrl+C to stop.`));
    if (!args.has('no-open')) (await import('./open-browser.js')).openBrowser(url, machine, token !== null);

    tuneEngine();
    await stopped;
    server.close();
    server.closeAllConnections();
    (await import('../disk/run-program.js')).stopPrograms();
    return EXIT.fine;
  },
};

/** A home of its own, with none of this machine's settings or variables. */
async function demoHost(machine: Host): Promise<Host> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'memory-demo-')));
  process.once('exit', () => rmSync(home, { recursive: true, force: true }));
  const { writeDemoHome } = await import('../demo/home.js');
  writeDemoHome(home, machine.now());
  return {
    ...machine,
    home,
    cwd: home,
    env: { PATH: machine.env.PATH, HOME: home },
    managedDir: join(home, 'managed'),
    sandbox: home,
  };
}
