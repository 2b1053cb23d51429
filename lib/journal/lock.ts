import { randomBytes, randomInt } from 'node:crypto';
import { closeSync, existsSync, lstatSync, mkdirSync, openSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/errors.js';
import { fingerprint } from '../core/text/words.js';
import { codeOf, readTextOrNull, statOrNull } from '../disk/files.js';
import { attempt, removeIfPresent } from './durable.js';

const MACHINE = fingerprint(hostname()).slice(0, 8);
const CLAIM = /^lock-([\da-f]+)-(\d+)-[\da-f]+$/;
const WAIT_MS = 20_000;
/** No change takes this long. It frees a lock whose process id has been reused, or that came from another machine. */
const ABANDONED_MS = 5 * 60_000;

/**
 * Runs `work` while no other copy of this program is working in `folder`, which is made if need be.
 * Each contender creates a file named for itself and goes ahead only if it then sees no other. So a dead
 * process's claim can be removed by name, with no risk of removing a live one that has replaced it.
 */
export async function withLock<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const name = `lock-${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`;
  const ignoreFile = join(folder, '.gitignore');
  try {
    await acquire(folder, name);
    if (!statOrNull(ignoreFile)?.size) {
      removeIfPresent(ignoreFile);
      writeFileSync(ignoreFile, '*\n', { flag: 'wx' });
    }
    return await work();
  } finally {
    // A change that came to nothing leaves no folder behind.
    attempt(
      () =>
        readdirSync(folder).every((entry) => entry === name || entry === '.gitignore') && removeIfPresent(ignoreFile),
    );
    release(join(folder, name));
    attempt(() => existsSync(ignoreFile) || rmdirSync(folder));
  }
}

/** Claims of this process that are in use. Any other with its process id was left behind. */
const held = new Set<string>();

async function acquire(folder: string, name: string): Promise<void> {
  const claim = join(folder, name);
  for (const deadline = performance.now() + WAIT_MS; ; await sleep(randomInt(2, 25))) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (lstatSync(folder).isSymbolicLink())
        throw new Refusal('outside-store', `${folder} is a link, so nothing is written to it.`);
      closeSync(openSync(claim, 'wx', 0o600));
    } catch (error) {
      // Another process has just removed the empty folder.
      if (codeOf(error) === 'ENOENT' && performance.now() < deadline) continue;
      throw error;
    }
    held.add(claim);
    const rivals = readdirSync(folder).filter((other) => other !== name && isLiveClaim(join(folder, other), other));
    if (rivals.length === 0) return;
    release(claim);
    if (performance.now() > deadline) {
      throw new Refusal(
        'locked',
        `Another claude-memory-admin is changing this store. If none is running, delete ${join(folder, rivals[0] ?? '')}.`,
      );
    }
  }
}

function release(claim: string): void {
  held.delete(claim);
  attempt(() => removeIfPresent(claim));
}

export function isClaim(name: string): boolean {
  return CLAIM.test(name);
}

/** Removes the claim if it is dead. */
function isLiveClaim(path: string, name: string): boolean {
  const [, machine, pid] = CLAIM.exec(name) ?? [];
  if (!machine) return false;
  const isRecent = Math.abs(Date.now() - (statOrNull(path)?.mtimeMs ?? 0)) < ABANDONED_MS;
  const isOwn = machine === MACHINE && Number(pid) === process.pid;
  if (isOwn ? held.has(path) : isRecent && (machine !== MACHINE || isRunning(Number(pid)))) return true;
  removeIfPresent(path);
  return false;
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  // A killed process that its parent has not yet collected still answers.
  return !/\) Z /.test(readTextOrNull(`/proc/${pid}/stat`) ?? '');
}
