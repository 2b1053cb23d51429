import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '../disk/host.js';
import { tell } from './terminal.js';

const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function openBrowser(url: string, { platform }: Host, isSecret: boolean): void {
  const [program = 'xdg-open', ...args] = OPENERS[platform] ?? [];
  const sayHow = (): void => tell('The browser could not be opened. Open the URL above yourself.');
  const child = spawn(program, [...args, isSecret ? redirectTo(url) : url], { stdio: 'ignore', detached: true });
  child.once('error', sayHow).once('exit', (code) => code && sayHow());
  child.unref();
}

/** Other users can read a process's arguments, so a URL with a token goes through a file that they cannot. */
function redirectTo(url: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'memory-open-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, 'open.html');
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`, { mode: 0o600 });
  return file;
}
