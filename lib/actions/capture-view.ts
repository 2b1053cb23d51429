import { captureStatus } from '../capture/capture-state.js';
import { modelStatus } from '../capture/model.js';
import { endpointOf } from '../capture/model-api.js';
import { commitsFrom, idsFrom, snapshotOf, tipOf } from '../capture/snapshot-branch.js';
import { openRepository } from '../capture/snapshot-git.js';
import { parseSnapshotState, snapshotState } from '../capture/snapshot-state.js';
import type { CaptureView, SnapshotsView } from '../core/environment/capture.js';
import { messageOf } from '../core/errors.js';
import { checkoutOf, projectRootOf } from '../disk/git.js';
import type { Host } from '../disk/host.js';
import { isPrivate } from '../disk/private.js';
import { installation } from './installation.js';
import { isBlockEnabled } from './summary-block.js';

const NO_CAPTURES = { captures: 0, saved: 0, lastTime: null, failures: [] };

/** Nothing is written or sent. `limit` is the most snapshots to list. */
export async function describeCapture(
  host: Host,
  folder: string | null,
  storeDir: string | null,
  limit: number,
): Promise<CaptureView> {
  const block = folder !== null && [folder, projectRootOf(folder)].some((each) => isBlockEnabled(host, each));
  return {
    folder,
    isPrivate: storeDir !== null && isPrivate(storeDir),
    installed: { ...installation(host, folder), block },
    capture: storeDir === null ? NO_CAPTURES : describeCaptures(host, storeDir),
    model: describeModel(host),
    snapshots: await describeSnapshots(host, folder, limit),
  };
}

function describeCaptures(host: Host, storeDir: string): CaptureView['capture'] {
  const { captures, saved, lastTime, failures } = captureStatus(host, storeDir);
  return { captures, saved, lastTime, failures };
}

function describeModel(host: Host): CaptureView['model'] {
  const { access, model, keySource, problem, cap, calls, tokens, failures, total, lastFailure } = modelStatus(host);
  return {
    access,
    name: model,
    origin: access === 'api' ? originOf(host) : null,
    keySource,
    problem,
    cap,
    today: { calls, tokens, failures },
    total,
    failure: lastFailure && { time: lastFailure.at, message: lastFailure.message },
  };
}

/** The rest of a gateway's address can hold a key. */
function originOf(host: Host): string | null {
  try {
    return endpointOf(host).origin;
  } catch {
    return null;
  }
}

async function describeSnapshots(host: Host, folder: string | null, limit: number): Promise<SnapshotsView> {
  const { enabled, remote, leftOut, leftOutCount, failure } = folder
    ? snapshotState(host, folder)
    : parseSnapshotState(null);
  const known = { enabled, remote, leftOut, leftOutCount, failure, total: 0, newest: [] };
  if (!folder) return { ...known, problem: 'The project’s folder is not known, or not on this machine.' };
  if (!checkoutOf(folder)) return { ...known, problem: 'They need a git repository, and this project is not in one.' };
  try {
    const repository = await openRepository(host, folder);
    const tip = await tipOf(repository);
    const [ids, commits] = await Promise.all([idsFrom(repository, tip), commitsFrom(repository, tip, limit)]);
    return { ...known, total: ids.length, newest: commits.map(snapshotOf), problem: null };
  } catch (error) {
    return { ...known, problem: messageOf(error) };
  }
}
