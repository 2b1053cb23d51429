import { join } from 'node:path';
import { scrubberFor } from '../capture/model-key.js';
import { Refusal } from '../core/errors.js';
import { isMarkdown } from '../core/memory/paths.js';
import type { Store } from '../core/memory/store.js';
import { projectStore } from '../core/plans/plan.js';
import { summaryBlock } from '../core/saved/summary.js';
import { blockIn, hasOwnBlock } from '../core/setup/block.js';
import type { Installable } from '../core/setup/part.js';
import { sameBytes } from '../core/text/source.js';
import { realPath, statOrNull } from '../disk/files.js';
import { projectRootOf } from '../disk/git.js';
import type { Host } from '../disk/host.js';
import { PROJECT_FILES } from '../disk/installed.js';
import { isPrivate, PRIVATE_FLAG } from '../disk/private.js';
import { readState } from '../disk/state.js';
import { globalJournal } from '../journal/global.js';
import { updateState } from '../journal/state.js';
import { readForChange } from '../journal/undo.js';
import { applyPlan } from './changes.js';
import { openProjectStore } from './project-store.js';
import type { OpenStore, Workspace } from './workspace.js';

/**
 * Brings the block in CLAUDE.md up to date, where `init --block` has turned it on and it is still there.
 * Gives the reason if it could not, since that must not fail the save which came before.
 */
export async function syncBlockIfEnabled(workspace: Workspace, cwd: string): Promise<string | null> {
  const { host } = workspace;
  const enabled = host.readOnly ? [] : [...readState(host, 'summary-block').keys()];
  try {
    for (const folder of enabled) if (projectRootOf(folder) === projectRootOf(cwd)) await syncBlock(workspace, folder);
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

async function syncBlock(workspace: Workspace, folder: string): Promise<void> {
  const journal = globalJournal(workspace.host);
  const path = join(folder, PROJECT_FILES.block);
  const before = readForChange(journal, path);
  if (!hasOwnBlock(path, before)) return;
  const after = blockFor(await openProjectStore(workspace, folder), folder).install(before);
  if (sameBytes(before, after)) return;
  await applyPlan(
    { journal },
    { label: `Update the block in ${path}`, changes: [{ path, before, after }], remarks: [] },
  );
}

export function isBlockEnabled(host: Host, folder: string): boolean {
  return readState(host, 'summary-block').has(folder);
}

export function switchBlock(host: Host, folder: string, isOn: boolean): Promise<void> {
  return updateState(host, 'summary-block', folder, () => (isOn ? {} : undefined));
}

/** The block that a store gives. CLAUDE.md is usually shared, so nothing private goes into it. */
export function blockFor({ store, journal }: Pick<OpenStore, 'store' | 'journal'>, folder: string): Installable {
  const path = join(folder, PROJECT_FILES.block);
  if (isPrivate(journal.dir))
    throw new Refusal(
      'outside-store',
      `${journal.dir} is marked private by a ${PRIVATE_FLAG} file, so nothing of it goes into ${path}.`,
    );
  if (!isMarkdown(realPath(path)))
    throw new Refusal('outside-store', `${path} is a link to something that is not Markdown, so it is left alone.`);
  const summary = summaryBlock(withoutPrivateNotes(store, journal.dir), journal.host.now(), scrubberFor(journal.host));
  return blockIn(path, summary, openingIn(folder));
}

/** A new CLAUDE.md would stop Claude Code loading AGENTS.md, so it begins by importing that. */
export function openingIn(folder: string): string[] {
  const isThere = (name: string): boolean => statOrNull(join(folder, name))?.isFile() ?? false;
  if (['.claude/CLAUDE.md', 'CLAUDE.local.md'].some(isThere)) return [];
  return ['AGENTS.md', '.claude/AGENTS.md'].filter(isThere).flatMap((name) => [`@${name}`, '']);
}

function withoutPrivateNotes(store: Store, dir: string): Store {
  const hidden = [...store.notes.keys()].filter((file) => isPrivate(join(dir, file)));
  return hidden.length === 0
    ? store
    : projectStore(
        store,
        hidden.map((path) => ({ path, before: null, after: null })),
      );
}
