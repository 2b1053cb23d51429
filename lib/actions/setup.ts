// `setup` and `init`: what Claude Code needs in order to use this program.

import { dirname, join, resolve } from 'node:path';
import type { Applied } from '../core/api.js';
import { Refusal } from '../core/errors.js';
import { type Change, type Plan, projectStore } from '../core/plans/plan.js';
import { unlessRefused } from '../core/saved/stage.js';
import { blockIn } from '../core/setup/block.js';
import { hooksIn } from '../core/setup/hooks.js';
import type { Content, Installable } from '../core/setup/part.js';
import { serverEntryIn } from '../core/setup/server-entry.js';
import { skillIn } from '../core/setup/skill.js';
import { sameBytes } from '../core/text/source.js';
import { isFolder, realPath } from '../disk/files.js';
import { clientStateFile, configDir, expandHome, type Host } from '../disk/host.js';
import { PROJECT_FILES, projectPlaces, thisProgram, userPlaces } from '../disk/installed.js';
import { assertWritable, type Journal } from '../journal/confine.js';
import { isLink } from '../journal/durable.js';
import { admitProject, globalJournal } from '../journal/global.js';
import { pastForms } from '../journal/past-forms.js';
import { readForChange } from '../journal/undo.js';
import { applyPlan, throughGate } from './changes.js';
import { openGlobal } from './global-journal.js';
import { hasOldState, planStateImport } from './import-state.js';
import { openProjectStore } from './project-store.js';
import { blockFor, isBlockEnabled, openingIn, switchBlock } from './summary-block.js';
import type { OpenStore, Survey, Workspace } from './workspace.js';

export type SetupPart = keyof typeof PROJECT_FILES;

export interface SetupRequest {
  /** Null for every project. */
  readonly project: string | null;
  readonly parts: readonly SetupPart[];
  readonly remove: boolean;
  readonly imports: boolean;
}

export interface Setup {
  readonly journal: Journal;
  /** The project's real path. */
  readonly folder: string | null;
  readonly remove: boolean;
  /** Null when every part is as it should be. */
  readonly plan: Plan | null;
  /** One for each part that was asked for, changed or not. */
  readonly changes: readonly (Change & { readonly part: SetupPart })[];
  readonly imported: { readonly opened: OpenStore; readonly plan: Plan } | null;
  /** Whether keeping the block up to date is to be turned on or off. Null where it stays as it is. */
  readonly turnsBlock: boolean | null;
}

export interface SetupDone extends Pick<Applied, 'changes'> {
  /** In Global's log. Null where nothing was installed or removed. */
  readonly id: string | null;
  readonly imported: (Applied & { readonly dir: string }) | null;
}

const NAMES: Readonly<Record<SetupPart, string>> = {
  hooks: 'the hooks',
  mcp: 'the MCP entry',
  skill: 'the skill',
  block: 'the block',
};

export async function planSetup(workspace: Workspace, survey: Survey, request: SetupRequest): Promise<Setup> {
  const { host } = workspace;
  const { parts, remove } = request;
  await openGlobal(host, survey);
  const folder = request.project === null ? null : projectFolder(host, request.project);
  const journal = globalJournal(host, folder ? [folder] : []);
  const imported = folder && request.imports && !remove ? await importInto(workspace, folder) : null;

  const changes: (Change & { part: SetupPart })[] = [];
  for (const part of parts) {
    const path = pathOf(host, folder, part);
    // A CLAUDE.md that never had the block, and may be a link out of the project, must not stop a removal.
    const isBystander = folder && remove && part === 'block' && !isBlockEnabled(host, folder);
    const before = isBystander ? unlessRefused(() => readForChange(journal, path)) : readForChange(journal, path);
    const thing =
      folder && part === 'block' && !remove
        ? blockFor(await storeAfter(workspace, folder, imported), folder)
        : installableAt(part, path);
    const after = remove ? removed(journal, path, before, thing) : thing.install(before);
    // Claude Code will put the user's login in this file.
    const traits = !before && path === clientStateFile(host) ? { mode: 0o600, mtimeMs: host.now() } : undefined;
    changes.push({ part, path, before, after, traits });
  }

  const real = changes.filter(({ before, after }) => !sameBytes(before, after));
  const names = new Intl.ListFormat('en-GB').format(real.map(({ part }) => NAMES[part]));
  const label = `${remove ? 'Remove' : 'Install'} ${names} for ${folder ?? 'every project'}`;
  const plan = real.length > 0 ? throughGate(journal, { label, changes: real, remarks: [] }) : null;
  const turnsBlock = folder && parts.includes('block') && isBlockEnabled(host, folder) === remove ? !remove : null;
  return { journal, folder, remove, plan, changes, imported, turnsBlock };
}

/**
 * The import is an operation of its own, in the store's log. It can then be undone whatever has become of the
 * settings, and an undo in the store, which Claude may ask for, never reaches them.
 */
export async function applySetup({ journal, folder, plan, imported, turnsBlock }: Setup): Promise<SetupDone> {
  const { host } = journal;
  assertWritable(host);
  const arrived = imported && {
    ...(await applyPlan(imported.opened, imported.plan)),
    dir: imported.opened.location.dir,
  };
  try {
    if (folder && (plan || turnsBlock)) await admitProject(host, folder);
    const installed = plan && (await applyPlan({ journal }, plan));
    if (folder && turnsBlock !== null) await switchBlock(host, folder, turnsBlock);
    return { id: installed?.id ?? null, changes: installed?.changes ?? [], imported: arrived };
  } catch (error) {
    if (!arrived || !(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `The import is done, but not the rest. ${error.message}`);
  }
}

function projectFolder(host: Host, given: string): string {
  const folder = realPath(resolve(host.cwd, expandHome(given, host.home)));
  if (given === '' || !isFolder(folder)) throw new Refusal('bad-input', `“${given}” is not a folder.`);
  if ([host.home, configDir(host)].some((place) => realPath(place) === folder))
    throw new Refusal('bad-input', `${folder} is not a project. Name one, or run \`setup\` for every project.`);
  return folder;
}

function pathOf(host: Host, folder: string | null, part: SetupPart): string {
  if (part !== 'block') return (folder ? projectPlaces(folder) : userPlaces(host))[part];
  if (!folder) throw new Refusal('bad-input', 'The block belongs to one project. Use `init --block`.');
  return join(folder, PROJECT_FILES.block);
}

function installableAt(part: SetupPart, path: string): Installable {
  if (part === 'block') return blockIn(path, '', openingIn(dirname(path)));
  if (part === 'skill') return skillIn(thisProgram());
  return (part === 'hooks' ? hooksIn : serverEntryIn)(path, thisProgram());
}

async function importInto(workspace: Workspace, folder: string): Promise<Setup['imported']> {
  if (!hasOldState(folder)) return null;
  const opened = await openProjectStore(workspace, folder);
  const plan = planStateImport(opened, folder);
  return plan && { opened, plan: throughGate(opened.journal, plan) };
}

async function storeAfter(workspace: Workspace, folder: string, imported: Setup['imported']): Promise<OpenStore> {
  if (!imported) return openProjectStore(workspace, folder);
  return { ...imported.opened, store: projectStore(imported.opened.store, imported.plan.changes) };
}

/** The file itself cannot say whether an empty list, or the file, was there before the install. The log can. */
function removed(journal: Journal, path: string, current: Content, thing: Installable): Content {
  const stripped = thing.remove(current);
  if (stripped === null || sameBytes(stripped, current)) return stripped;
  for (const form of pastForms(journal, path, current)) {
    if (!sameBytes(thing.remove(form), form)) continue;
    if (sameBytes(thing.remove(thing.install(form)), stripped)) return form;
    break;
  }
  return stripped.length === 0 && !isLink(path) ? null : stripped;
}
