// Reading and extending the snapshot branch.
import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import {
  type CommitFields,
  type Entry,
  readCommitBody,
  SNAPSHOT_BRANCH,
  type Snapshot,
  type Tree,
} from '../core/snapshots/snapshot.js';
import { removeIfPresent } from '../journal/durable.js';
import { git, gitBytes, gitList, type Repository } from './snapshot-git.js';

export const SNAPSHOT_REF = `refs/heads/${SNAPSHOT_BRANCH}`;
const AUTHOR = { NAME: 'claude-memory-admin', EMAIL: 'snapshots@localhost' };

export type Commit = Snapshot & CommitFields;

export function snapshotOf({ id, time, message, worktree }: Snapshot): Snapshot {
  return { id, time, message, worktree };
}

export async function tipOf(repository: Repository): Promise<string | null> {
  const refs = await git(repository, ['for-each-ref', '--format=%(refname) %(objectname)', SNAPSHOT_REF]);
  return refs.startsWith(`${SNAPSHOT_REF} `) ? refs.slice(SNAPSHOT_REF.length + 1) : null;
}

/** Newest first. */
export async function idsFrom(repository: Repository, tip: string | null): Promise<string[]> {
  return tip ? (await git(repository, ['rev-list', tip, '--'])).split('\n') : [];
}

export async function commitsFrom(repository: Repository, tip: string | null, limit: number): Promise<Commit[]> {
  if (!tip) return [];
  const records = await gitList(repository, ['log', '-z', `-${limit}`, '--format=%H%n%ct%n%s%n%b', tip, '--']);
  return records.map((record) => {
    const [id = '', seconds, message = '', ...body] = record.split('\n');
    return { id, time: new Date(Number(seconds) * 1000).toISOString(), message, ...readCommitBody(body.join('\n')) };
  });
}

/** Worktrees share the branch, and each is compared with its own last snapshot. */
export async function latestHere(repository: Repository, tip: string | null): Promise<Commit | null> {
  for (let limit = 8; ; limit *= 8) {
    const commits = await commitsFrom(repository, tip, limit);
    const found = commits.find(({ worktree }) => worktree === repository.worktree);
    if (found || commits.length < limit) return found ?? null;
  }
}

/** By the start of its id, or `latest`. */
export async function findSnapshot(repository: Repository, name: string): Promise<Commit> {
  const tip = await tipOf(repository);
  if (name === 'latest') {
    const latest = await latestHere(repository, tip);
    if (latest) return latest;
    throw new Refusal('not-found', `No snapshot has been taken in ${repository.root} yet.`);
  }
  if (!/^[\da-f]{4,64}$/i.test(name))
    throw new Refusal('bad-input', `“${name}” is not a snapshot’s id. Give one from \`snapshot list\`, or \`latest\`.`);
  const ids = (await idsFrom(repository, tip)).filter((id) => id.startsWith(name.toLowerCase()));
  if (ids.length > 1) throw new Refusal('bad-input', `Several snapshots begin with ${name}. Give more of the id.`);
  const [commit] = await commitsFrom(repository, ids[0] ?? null, 1);
  if (!commit) throw new Refusal('not-found', `There is no snapshot ${name}. \`snapshot list\` shows them.`);
  return commit;
}

export async function treeOf(repository: Repository, id: string | undefined): Promise<Tree> {
  const tree = new Map<string, Entry>();
  for (const line of id ? await gitList(repository, ['ls-tree', '-r', '-z', id]) : []) {
    const [, mode, blob = '', path = ''] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? [];
    if (mode === '100644' || mode === '100755' || mode === '120000') tree.set(path, { mode, id: blob });
  }
  return tree;
}

/** In the order asked for, a few at a time, so that a large tree is never all in memory. */
export async function* blobsOf(repository: Repository, ids: readonly string[]): AsyncGenerator<Buffer, undefined> {
  const batchSize = 64;
  for (let first = 0; first < ids.length; first += batchSize) {
    const batch = ids.slice(first, first + batchSize);
    const output = await gitBytes(repository, ['cat-file', '--batch'], { input: `${batch.join('\n')}\n` });
    let at = 0;
    for (const id of batch) {
      const start = output.indexOf('\n', at) + 1;
      const size = / blob (\d+)\n$/.exec(output.toString('latin1', at, start))?.[1];
      if (!size) throw new Refusal('unreadable', `The repository has lost the object ${id}.`);
      yield output.subarray(start, start + Number(size));
      at = start + Number(size) + 1;
    }
  }
}

/** Stores these very bytes: no filter runs, and no line ending is converted. */
export async function storeBlobs(repository: Repository, blobs: readonly Uint8Array[]): Promise<void> {
  if (blobs.length === 0) return;
  const input = Buffer.concat(blobs.flatMap((bytes) => [Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]));
  await git(repository, ['fast-import', '--quiet'], { input });
}

/** Gives the tip, once it is known that moving the branch harms nothing. */
export async function tipToExtend(repository: Repository): Promise<string | null> {
  const checkouts = (await git(repository, ['worktree', 'list', '--porcelain'])).split('\n');
  if (checkouts.includes(`branch ${SNAPSHOT_REF}`))
    throw new Refusal(
      'clash',
      `${SNAPSHOT_BRANCH} is checked out, so a snapshot would move HEAD. Switch to another branch.`,
    );
  const tip = await tipOf(repository);
  const [last] = await commitsFrom(repository, tip, 1);
  // Its history could be the user's own, or hold secrets, and a push would send it all.
  if (last && !last.isOurs)
    throw new Refusal(
      'clash',
      `${SNAPSHOT_BRANCH} ends in a commit that this program did not make. Keep it under another name first: git branch -m ${SNAPSHOT_BRANCH} old-snapshots`,
    );
  return tip;
}

/** Needs the lock, and every blob stored. */
export async function writeTree(repository: Repository, files: Tree): Promise<string> {
  const index = join(repository.scratch, 'index');
  const clear = (): void => [index, `${index}.lock`].forEach(removeIfPresent);
  const input = [...files].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`).join('');
  try {
    clear();
    await git(repository, ['update-index', '-z', '--index-info'], { index, input });
    return await git(repository, ['write-tree'], { index });
  } finally {
    clear();
  }
}

/** The branch moves only if it is still at `tip`. */
export async function commitTree(
  repository: Repository,
  tree: string,
  tip: string | null,
  message: string,
): Promise<string> {
  const fields = Object.entries({ ...AUTHOR, DATE: `@${Math.floor(repository.host.now() / 1000)} +0000` });
  const env = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => fields.map(([name, value]) => [`GIT_${role}_${name}`, value])),
  );
  const parent = tip ? ['-p', tip] : [];
  const id = await git(repository, ['commit-tree', '--no-gpg-sign', ...parent, tree], { env, input: message });
  await git(repository, ['update-ref', '--no-deref', SNAPSHOT_REF, id, tip ?? ''], { env });
  return id;
}
