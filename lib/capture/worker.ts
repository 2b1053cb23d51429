// What one trigger of the hook brings about: capture, then consolidation, the CLAUDE.md block and a snapshot.
import { writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { applyPlan } from '../actions/changes.js';
import { isConsolidationDue, planConsolidation } from '../actions/consolidate.js';
import { openProjectStore } from '../actions/project-store.js';
import { syncBlockIfEnabled } from '../actions/summary-block.js';
import { type OpenStore, Workspace } from '../actions/workspace.js';
import { Refusal } from '../core/errors.js';
import { selfAndAncestors, slugOf } from '../core/loading/slug.js';
import { idOf } from '../core/saved/memory.js';
import { causeOf, isFolder, realPath, statOrNull } from '../disk/files.js';
import { expandHome, type Host } from '../disk/host.js';
import { isPrivate } from '../disk/private.js';
import { attempt, isPresent, makeFolder, removeIfPresent } from '../journal/durable.js';
import { withLock } from '../journal/lock.js';
import { type CaptureFailure, recordCapture, recordStep } from './capture-state.js';
import type { Trigger } from './hook.js';
import { isOwnModelCall } from './model.js';
import { snapshotIfEnabled } from './snapshots.js';
import { captureUnread, passOver } from './worker-capture.js';
import { captureDir, fileFor } from './worker-cursor.js';

const LOCK_WAIT_MS = 1000;
const QUIET_MS = 400;
const MOST_WAITS = 5;

/** Runs work that gives or throws its failure, and records that in place of passing it on. */
type Step = (name: CaptureFailure['step'], work: () => Promise<string | null>) => Promise<void>;

/**
 * One worker at a time has a transcript. A later one leaves a mark and goes; the first looks for the mark after it has
 * let go of the lock, so there is no moment at which a trigger is lost.
 */
export async function runWorker(host: Host, trigger: Trigger): Promise<void> {
  if (host.readOnly || isOwnModelCall(host.env) || !isAbsolute(trigger.cwd)) return;
  const transcript = realPath(resolve(trigger.cwd, expandHome(trigger.transcript, host.home)));
  const cwd = startingFolder(host, trigger.cwd, transcript);
  if (!cwd) return;
  const wanted = fileFor(host, transcript, 'wanted');
  makeFolder(captureDir(host), 0o700);
  writeFileSync(wanted, '', { mode: 0o600 });
  const work = async (): Promise<void> => {
    if (!isPresent(wanted)) return;
    await untilQuiet(transcript);
    removeIfPresent(wanted);
    await captureAndFollowUp(new Workspace({ ...host, cwd }), { ...trigger, transcript, cwd });
  };
  try {
    while (isPresent(wanted)) await withLock(fileFor(host, transcript, 'lock'), work, LOCK_WAIT_MS);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'locked')) throw error;
  }
}

/** The hook's `cwd` follows Claude's `cd`, while the store stays that of the folder in which the session started. */
function startingFolder(host: Host, cwd: string, transcript: string): string | undefined {
  const filedUnder = selfAndAncestors(cwd).find((folder) => slugOf(folder) === basename(dirname(transcript)));
  return [host.env.CLAUDE_PROJECT_DIR, filedUnder, cwd].find(
    (folder) => folder && isAbsolute(folder) && isFolder(folder),
  );
}

/** The client can run a hook before it has written the last reply, or even made the file. */
async function untilQuiet(transcript: string): Promise<void> {
  for (let waits = 0; waits < MOST_WAITS; waits++) {
    const stats = statOrNull(transcript);
    if (stats && Math.abs(Date.now() - stats.mtimeMs) >= QUIET_MS) return;
    await sleep(QUIET_MS);
  }
}

async function captureAndFollowUp(workspace: Workspace, trigger: Trigger): Promise<void> {
  const { host } = workspace;
  const { transcript, cwd } = trigger;
  let [opened, isOff]: [OpenStore | null, boolean] = [null, false];
  try {
    opened = await openProjectStore(workspace, cwd);
  } catch (error) {
    isOff = error instanceof Refusal && error.code === 'setup';
  }
  const step: Step = async (name, work) => {
    const failure = await work().catch(causeOf);
    if (opened) await recordStep(host, opened.journal.dir, name, failure);
  };

  let files: readonly string[] = [];
  if (statOrNull(transcript)?.isFile()) {
    if (isOff || (opened && isPrivate(opened.journal.dir))) attempt(() => passOver(host, transcript));
    else if (opened) files = await capture(workspace, opened, trigger, step);
  }
  if (opened) await step('block', () => syncBlockIfEnabled(workspace, cwd));
  const message = files.length > 0 ? `Captured ${files.map(idOf).join(', ')}` : 'Session snapshot';
  // It keeps its own record of what it catches.
  await step('snapshot', () => snapshotIfEnabled(host, cwd, message).then(() => null));
}

/** Gives the files of the new notes. */
async function capture(workspace: Workspace, opened: OpenStore, trigger: Trigger, step: Step): Promise<string[]> {
  const { host } = workspace;
  const open = (): Promise<OpenStore> => workspace.open(opened.location, opened.survey);
  const { chunks, files, problems } = await captureUnread({ ...trigger, host, open });
  // With nothing new to read, an earlier failure has not been mended, and stays.
  if (chunks === 0 && problems.length === 0) return files;
  let captures = 0;
  await step('capture', async () => {
    if (chunks > 0) captures = await recordCapture(host, opened.journal.dir, files.length);
    return problems.join(' ') || null;
  });
  const now = captures > 0 && (await open().catch(() => null));
  if (now && isConsolidationDue(now, captures)) await step('consolidate', () => consolidate(now));
  return files;
}

async function consolidate(opened: OpenStore): Promise<string | null> {
  const { plan, failure } = await planConsolidation(opened, { unattended: true });
  if (plan) await applyPlan(opened, plan);
  return failure?.message ?? null;
}
