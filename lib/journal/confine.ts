import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { isMarkdown, isStorePath } from '../core/memory/paths.js';
import { causeOf, codeOf, isWithin } from '../disk/files.js';
import type { Host } from '../disk/host.js';
import { isPresent } from './durable.js';

/** A store, by its real path, and the machine that it is on. */
export interface Journal {
  readonly dir: string;
  readonly host: Host;
}

export function assertWritable(host: Host): void {
  if (host.readOnly) throw new Refusal('read-only', 'This was started with --read-only, so nothing can be changed.');
}

/**
 * The one gate between a path in a plan or record and the disk. An edit goes through a symbolic link to
 * its file; creating and deleting concern the link itself.
 */
export function targetOf({ dir, host }: Journal, path: string, followLink: boolean): string {
  const refuse = (why: string): Refusal => new Refusal('outside-store', `${path} ${why}, so it is left alone.`);
  if (!isStorePath(path, host.platform === 'win32')) throw refuse('is not a Markdown file of the store');
  const entry = join(dir, path);
  let folder = dirname(entry);
  while (!isPresent(folder)) folder = dirname(folder);
  if (!isWithin(dir, resolved(folder))) throw refuse('is in a folder outside the store');

  const target = followLink ? resolved(entry) : entry;
  if (host.sandbox && !isWithin(host.sandbox, target)) throw refuse(`leads outside ${host.sandbox}`);
  // A store from someone else's repository could link a note to a shell profile.
  if (!isMarkdown(target) && !isWithin(dir, target))
    throw refuse(`is a link to ${target}, which is not a Markdown file`);
  return target;
}

/** A path that cannot be resolved just now must not pass for one that is no link. */
function resolved(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return path;
    throw new Refusal('disk', `${path} cannot be reached: ${causeOf(error)}.`);
  }
}
