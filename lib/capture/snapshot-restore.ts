// Putting the working files back as a snapshot had them.
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import {
  changesBetween,
  type FileChange,
  foldersAbove,
  type LeftOut,
  type Snapshot,
  sameEntry,
} from '../core/snapshots/snapshot.js';
import { causeOf } from '../disk/files.js';
import { deleteWorkingFile, writeWorkingFile } from '../journal/working-files.js';
import { blobsOf, findSnapshot, snapshotOf, tipToExtend, treeOf } from './snapshot-branch.js';
import { onlyUnder } from './snapshot-diff.js';
import type { Repository } from './snapshot-git.js';
import { scanAgainstLatest } from './snapshot-scan.js';
import { commitWorkingTree, withSnapshotLock } from './snapshots.js';

/** A branch that was fetched could name anything. */
const UNSAFE_PATH = /(?:^|[\\/])(?:\.{0,2}|\.git[. ]*|git~1)(?:[\\/]|$)/i;

/** A file that differs from the snapshot and stays as it is. */
export interface Kept {
  readonly path: string;
  readonly why: string;
}

export interface RestorePlan {
  readonly snapshot: Snapshot;
  readonly changes: readonly FileChange[];
  readonly kept: readonly Kept[];
}

export interface Restored extends RestorePlan {
  /** The snapshot that holds the files as they were just before. */
  readonly safety: string;
  readonly failed: readonly Kept[];
}

/** Writes nothing. With `paths`, only those files and folders are restored. */
export async function planRestore(
  repository: Repository,
  name: string,
  paths: readonly string[] = [],
): Promise<RestorePlan> {
  await tipToExtend(repository);
  const target = await findSnapshot(repository, name);
  const [wanted, now] = await Promise.all([treeOf(repository, target.id), scanAgainstLatest(repository)]);
  const differences = onlyUnder(paths, changesBetween(now.files, wanted), [now.files, wanted]);
  const leaving = new Set(differences.flatMap(({ path, after }) => (after || target.wasLeftOut(path) ? [] : path)));
  const leftOut = new Map(now.leftOut.map((each) => [each.path.replace(/\/$/, ''), each]));
  const changes: FileChange[] = [];
  const kept: Kept[] = [];
  for (const change of differences) {
    const { path, action } = change;
    let why: string | null = null;
    if (action === 'create') why = obstacleTo(repository.root, path, leaving, leftOut);
    else if (action === 'delete' && !leaving.has(path)) why = 'it was left out of that snapshot';
    if (why) kept.push({ path, why });
    else changes.push(change);
  }
  return { snapshot: snapshotOf(target), changes, kept };
}

/** Why a file that no snapshot of the present would hold cannot be created. */
function obstacleTo(
  root: string,
  path: string,
  leaving: ReadonlySet<string>,
  leftOut: ReadonlyMap<string, LeftOut>,
): string | null {
  if (UNSAFE_PATH.test(path)) return 'its name is not safe to write';
  const emptiesOut = (folder: string): boolean =>
    readdirSync(join(root, folder), { withFileTypes: true }).every((entry) =>
      entry.isDirectory() ? emptiesOut(`${folder}/${entry.name}`) : leaving.has(`${folder}/${entry.name}`),
    );
  try {
    for (const folder of foldersAbove(path)) {
      const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
      if (!stats || leaving.has(folder)) return null;
      if (!stats.isDirectory()) return `${folder} is in the way`;
      if (lstatSync(join(root, folder, '.git'), { throwIfNoEntry: false }))
        return `${folder} is a repository of its own`;
    }
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stats) return null;
    if (stats.isDirectory()) return emptiesOut(path) ? null : 'a folder with files that must stay is in its place';
    const [cause] = [path, ...foldersAbove(path)].flatMap((each) => leftOut.get(each) ?? []);
    return `no snapshot can hold what is there now${cause ? `: ${cause.detail}` : ''}`;
  } catch (error) {
    return causeOf(error);
  }
}

/** Applies what was previewed and no more, and only to files that the safety snapshot holds as they are. */
export function applyRestore(repository: Repository, plan: RestorePlan): Promise<Restored> {
  return withSnapshotLock(repository, async () => {
    const safety = await commitWorkingTree(repository, `Before restoring ${plan.snapshot.id.slice(0, 8)}`);
    const unheld = plan.changes.find(({ path, before }) => !sameEntry(safety.files.get(path), before));
    if (unheld)
      throw new Refusal(
        'stale',
        `${unheld.path} has changed since the preview, or git cannot hold it, so nothing was restored.`,
      );

    const changes: FileChange[] = [];
    const failed: Kept[] = [];
    const carryOut = async (change: FileChange, work: () => void | Promise<void>): Promise<void> => {
      try {
        await work();
        changes.push(change);
      } catch (error) {
        failed.push({ path: change.path, why: causeOf(error) });
      }
    };
    // Deletions go first, since a file may have to give way to a folder.
    for (const change of plan.changes)
      if (!change.after) await carryOut(change, () => deleteWorkingFile(repository, change));
    const writes = plan.changes.filter(({ after }) => after);
    const blobs = blobsOf(
      repository,
      writes.flatMap(({ after }) => after?.id ?? []),
    );
    for (const change of writes)
      await carryOut(change, async () => {
        const { value: bytes } = await blobs.next();
        if (!bytes) throw new Error('the snapshot could not be read');
        writeWorkingFile(repository, change, bytes);
      });
    return { ...plan, changes, failed, safety: safety.id };
  });
}
