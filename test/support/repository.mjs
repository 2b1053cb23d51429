// Real git repositories in temporary folders.
import { execFileSync } from 'node:child_process';
import { openRepository } from '../../dist/lib/capture/snapshot-git.js';
import { takeSnapshot } from '../../dist/lib/capture/snapshots.js';
import { hostAt } from './engine.mjs';
import { environment, folder, run, snapshot, writeFiles } from './sandbox.mjs';

export const BRANCH = '__memory-snapshots';
/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];

/** A new repository, with `committed` as its first commit if given. No name or address is configured. */
export function repositoryWith(committed, initOptions = []) {
  const project = projectAt(folder(), folder());
  project.git('init', '-q', '-b', 'main', ...initOptions);
  if (committed) project.commit(committed);
  return project;
}

export function projectAt(dir, home) {
  const host = hostAt(home, { cwd: dir });
  const options = { cwd: dir, env: environment(home), encoding: 'utf8', stdio: 'pipe' };
  const git = (...args) => execFileSync('git', [...IDENTITY, ...args], options).replace(/\n$/, '');
  const open = () => openRepository(host, dir);
  const where = (keep) => Object.fromEntries(Object.entries(snapshot(dir)).filter(([path]) => keep(path)));
  return {
    dir,
    home,
    host,
    git,
    open,
    write: (files) => writeFiles(dir, files),
    commit(files) {
      writeFiles(dir, files);
      git('add', '-A');
      git('commit', '-q', '-m', 'work');
    },
    take: async (message = 'test') => takeSnapshot(await open(), message),
    run: (...args) => run(args, { home, cwd: dir }),
    held: (id = BRANCH) => git('ls-tree', '-r', '-z', '--name-only', id).split('\0').filter(Boolean),
    workingFiles: () => where((path) => !path.startsWith('.git/')),
    /** Every byte of the git folder, apart from new objects and the snapshot branch. */
    gitFiles: () => where((path) => /^\.git\/(?!objects\/)/.test(path) && !path.endsWith(BRANCH)),
  };
}
