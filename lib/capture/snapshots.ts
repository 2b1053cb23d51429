// Turning snapshots on and off, taking one, and pushing it.
import { messageOf, Refusal } from '../core/errors.js';
import { maskSecrets } from '../core/memory/secrets.js';
import { changesBetween, commitMessage, type FileChange, type LeftOut, type Tree } from '../core/snapshots/snapshot.js';
import { fingerprint, oneLine, shorten } from '../core/text/words.js';
import { causeOf } from '../disk/files.js';
import { projectRootOf } from '../disk/git.js';
import type { Host } from '../disk/host.js';
import { assertWritable } from '../journal/confine.js';
import { withLock } from '../journal/lock.js';
import { updateState } from '../journal/state.js';
import { commitTree, idsFrom, latestHere, SNAPSHOT_REF, tipToExtend, treeOf, writeTree } from './snapshot-branch.js';
import { git, openRepository, type Repository } from './snapshot-git.js';
import { scanAgainstLatest, scanWorkingTree } from './snapshot-scan.js';
import { parseSnapshotState, type SnapshotState, snapshotState } from './snapshot-state.js';

const PUSH_SECONDS = 60;
const LEFT_OUT_KEPT = 50;
const LOCK_WAIT_MS = 180_000;

export interface SnapshotPreview {
  /** Since this checkout's last snapshot. */
  readonly changes: readonly FileChange[];
  readonly leftOut: readonly LeftOut[];
}

interface Committed extends SnapshotPreview {
  /** The snapshot that holds the working tree: an earlier one, if nothing has changed. */
  readonly id: string;
  readonly created: boolean;
}

export interface Taken extends Committed {
  readonly push: { readonly remote: string; readonly failure: string | null } | null;
}

/** For capture. Null where snapshots are off or this one failed: a failure is recorded for `status`, not thrown. */
export async function snapshotIfEnabled(host: Host, cwd: string, message: string): Promise<Taken | null> {
  if (host.readOnly || !snapshotState(host, cwd).enabled) return null;
  try {
    return await takeSnapshot(await openRepository(host, cwd), message);
  } catch (error) {
    await remember(host, cwd, { failure: failureNow(host, messageOf(error)) }).catch(() => {});
    return null;
  }
}

/** Writes nothing. */
export async function previewSnapshot(repository: Repository): Promise<SnapshotPreview> {
  await tipToExtend(repository);
  const { known, files, leftOut } = await scanAgainstLatest(repository);
  return { changes: changesBetween(known, files), leftOut };
}

export function takeSnapshot(repository: Repository, message: string): Promise<Taken> {
  return withSnapshotLock(repository, async () => {
    const { host, root } = repository;
    const { files: _, tip, ...committed } = await commitWorkingTree(repository, message);
    const { enabled, remote, address, pushed } = snapshotState(host, root);
    const isDue = enabled && remote !== null && pushed !== tip;
    const failure = isDue ? await push(repository, remote, address).then(() => null, messageOf) : null;
    const unasked = committed.leftOut.filter(({ reason }) => reason !== 'ignored');
    await remember(host, root, {
      leftOut: unasked.slice(0, LEFT_OUT_KEPT).map(({ path, detail }) => ({ path, detail })),
      leftOutCount: unasked.length,
      failure: failure === null ? null : failureNow(host, `Not pushed to ${remote}: ${failure}`),
      ...(isDue && failure === null && { pushed: tip }),
    });
    return { ...committed, push: isDue ? { remote, failure } : null };
  });
}

export async function withSnapshotLock<T>({ host, scratch }: Repository, work: () => Promise<T>): Promise<T> {
  assertWritable(host);
  try {
    return await withLock(scratch, work, LOCK_WAIT_MS);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('disk', `Could not write in ${scratch}: ${causeOf(error)}.`);
  }
}

/** Needs the lock. `files` is read back from git, so it is what the snapshot really holds. */
export async function commitWorkingTree(
  repository: Repository,
  message: string,
): Promise<Committed & { readonly files: Tree; readonly tip: string }> {
  const tip = await tipToExtend(repository);
  const last = await latestHere(repository, tip);
  const known = await treeOf(repository, last?.id);
  const scan = await scanWorkingTree(repository, known, { store: true });
  const tree = await writeTree(repository, scan.files);
  const files = await treeOf(repository, tree);
  const refused = [...scan.files.keys()]
    .filter((path) => !files.has(path))
    .map((path): LeftOut => ({ path, reason: 'unreadable', detail: 'git does not allow its name' }));
  const leftOut = [...refused, ...scan.leftOut];
  const changes = changesBetween(known, files);
  if (tip && last && changes.length === 0) return { id: last.id, created: false, changes, leftOut, files, tip };

  const subject = shorten(oneLine(maskSecrets(message).replace(/\p{Cc}/gu, ' ')), 200) || 'Snapshot';
  const id = await commitTree(repository, tree, tip, commitMessage(subject, repository.worktree, leftOut));
  await remember(repository.host, repository.root, { count: (await idsFrom(repository, id)).length });
  return { id, created: true, changes, leftOut, files, tip: id };
}

/** Where a push to one of the repository's remotes would go. */
export async function addressOf(repository: Repository, remote: string): Promise<string> {
  if (repository.host.sandbox) throw new Refusal('outside-store', 'With --root, nothing is pushed.');
  const remotes = (await git(repository, ['remote'])).split('\n').filter(Boolean);
  if (!remotes.includes(remote))
    throw new Refusal(
      'not-found',
      `This repository has no remote “${remote}”. It has ${remotes.join(', ') || 'none'}.`,
    );
  return git(repository, ['remote', 'get-url', '--push', '--all', '--', remote]);
}

async function push(repository: Repository, remote: string, address: string | null): Promise<void> {
  // Another clone in the same folder would have an `origin` too, which the user never named.
  if (fingerprint(await addressOf(repository, remote)) !== address)
    throw new Refusal(
      'stale',
      `its address has changed. To push there, run \`snapshot enable --remote ${remote}\` again.`,
    );
  const only = ['--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  await git(repository, ['push', '--quiet', ...only, '--', remote, `${SNAPSHOT_REF}:${SNAPSHOT_REF}`], {
    mayConnect: true,
    seconds: PUSH_SECONDS,
  });
}

/** Without `remote`, snapshots stay on this machine, even if one was named before. */
export async function enableSnapshots(repository: Repository, remote: string | null): Promise<void> {
  const address = remote === null ? null : fingerprint(await addressOf(repository, remote));
  const count = (await idsFrom(repository, await tipToExtend(repository))).length;
  await remember(repository.host, repository.root, {
    enabled: true,
    remote,
    address,
    pushed: null,
    count,
    failure: null,
  });
}

/** The branch stays. Needs no git, so it works where the repository is broken or gone. */
export function disableSnapshots(host: Host, dir: string): Promise<void> {
  return updateState(host, 'snapshots', projectRootOf(dir), () => undefined);
}

function remember(host: Host, dir: string, news: Partial<SnapshotState>): Promise<void> {
  return updateState(host, 'snapshots', projectRootOf(dir), (entry) => ({ ...parseSnapshotState(entry), ...news }));
}

function failureNow(host: Host, message: string): SnapshotState['failure'] {
  return { time: new Date(host.now()).toISOString(), message };
}
