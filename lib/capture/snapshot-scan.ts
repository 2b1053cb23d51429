// What of the working tree a snapshot holds, and what stays out.
import { dirname, join } from 'node:path';
import { compareText } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { hasSecretName, secretKindIn } from '../core/snapshots/secret-files.js';
import { type Entry, foldersAbove, type LeftOut, type Tree } from '../core/snapshots/snapshot.js';
import { causeOf } from '../disk/files.js';
import { isPrivate, PRIVATE_FLAG } from '../disk/private.js';
import { readWorkingFile, type WorkingFile } from '../disk/working-file.js';
import { keyHider } from './model-key.js';
import { latestHere, storeBlobs, tipOf, treeOf } from './snapshot-branch.js';
import { gitList, type Repository } from './snapshot-git.js';

const BATCH_BYTES = 32 * 1024 * 1024;
/** Against an empty index every file is “other”, so the rules on disk decide and what is staged does not. */
const LIST = ['ls-files', '-z', '--others', '--exclude-standard'];

export interface Scan {
  readonly files: Tree;
  readonly leftOut: readonly LeftOut[];
}

/**
 * `known` is an earlier snapshot, whose files need no second search for secrets. With `store`, the others go into
 * the repository: the bytes that were searched, even if the file has changed since.
 */
export async function scanWorkingTree(repository: Repository, known: Tree, { store = false } = {}): Promise<Scan> {
  const [paths, ignored] = await Promise.all([gitList(repository, LIST), ignoredPaths(repository)]);
  const files = new Map<string, Entry>();
  const leftOut: LeftOut[] = [];
  const examine = examiner(repository, known);
  let [batch, size]: [Buffer[], number] = [[], 0];
  for (const path of paths) {
    const found = examine(path);
    if (!found) continue;
    if ('reason' in found) {
      leftOut.push({ path, ...found });
      continue;
    }
    files.set(path, { mode: found.mode, id: found.id });
    if (!store || known.get(path)?.id === found.id) continue;
    batch.push(found.bytes);
    size += found.bytes.length;
    if (size < BATCH_BYTES) continue;
    await storeBlobs(repository, batch);
    [batch, size] = [[], 0];
  }
  await storeBlobs(repository, batch);
  return { files, leftOut: [...leftOut, ...ignored] };
}

/** Writes nothing. `known` is this checkout's last snapshot. */
export async function scanAgainstLatest(repository: Repository): Promise<Scan & { readonly known: Tree }> {
  const last = await latestHere(repository, await tipOf(repository));
  const known = await treeOf(repository, last?.id);
  return { ...(await scanWorkingTree(repository, known)), known };
}

async function ignoredPaths(repository: Repository): Promise<LeftOut[]> {
  const paths = new Set(await gitList(repository, [...LIST, '--ignored', '--directory']));
  return [...paths]
    .filter((path) => !foldersAbove(path.slice(0, -1)).some((folder) => paths.has(`${folder}/`)))
    .sort(compareText)
    .map((path) => ({ path, reason: 'ignored', detail: 'git ignores it' }));
}

function examiner(
  { host, root, hash }: Repository,
  known: Tree,
): (path: string) => WorkingFile | Omit<LeftOut, 'path'> | null {
  const privacy = new Map<string, boolean>();
  const withoutKey = keyHider(host);
  const secretIn = (bytes: Buffer): string | null => {
    const text = bytes.toString('latin1');
    return secretKindIn(bytes) ?? (withoutKey(text) === text ? null : 'your API key');
  };
  return (path) => {
    if (path.endsWith('/')) return { reason: 'repository', detail: 'a repository of its own' };
    const folder = dirname(join(root, path));
    if (!privacy.has(folder)) privacy.set(folder, isPrivate(folder));
    if (privacy.get(folder)) return { reason: 'private', detail: `in a folder marked ${PRIVATE_FLAG}` };
    if (hasSecretName(path)) return { reason: 'secret', detail: 'named like a file of secrets' };
    try {
      const file = readWorkingFile(join(root, path), hash);
      if (!file) return path.includes('\ufffd') ? { reason: 'unreadable', detail: 'its name is not UTF-8' } : null;
      const kind = known.get(path)?.id === file.id ? null : secretIn(file.bytes);
      return kind ? { reason: 'secret', detail: `holds what looks like ${kind}` } : file;
    } catch (error) {
      return { reason: error instanceof Refusal ? 'too-large' : 'unreadable', detail: causeOf(error) };
    }
  };
}
