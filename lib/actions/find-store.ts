import { join, resolve } from 'node:path';
import { Refusal } from '../core/errors.js';
import { slugOf } from '../core/loading/slug.js';
import { folderLocation, type StoreLocation } from '../disk/catalog.js';
import { isFolder, isWithin, realPath, statOrNull } from '../disk/files.js';
import { projectRootOf } from '../disk/git.js';
import { expandHome, type Host } from '../disk/host.js';
import { holdsIndex, holdsMarkdown, looksLikeStore } from '../disk/layout.js';
import { rememberedPaths } from '../disk/state.js';
import type { Survey } from './workspace.js';

/** Takes a store id, a memory folder, a project folder, or a name that only one store has. */
export function findStore(host: Host, survey: Survey, reference: string): StoreLocation {
  const folder = resolve(host.cwd, expandHome(reference, host.home));
  const found =
    survey.stores.find((store) => store.id === reference) ??
    (reference && isFolder(folder) ? storeAt(host, survey, folder) : undefined);
  if (found && host.sandbox && !isWithin(host.sandbox, found.realDir)) {
    throw new Refusal('bad-input', `${reference} is outside --root ${host.sandbox}.`);
  }
  if (found) return found;

  const [named, ...others] = survey.stores.filter((store) => store.name === reference);
  if (named && others.length === 0) return named;
  if (named)
    throw new Refusal(
      'bad-input',
      `Several stores are called ${reference}. Use an id: ${[named, ...others].map((store) => store.id).join(', ')}.`,
    );
  const what = isFolder(folder)
    ? `${reference} is not a memory folder, and no store belongs to it`
    : `No store or folder is called “${reference}”`;
  throw new Refusal('bad-input', `${what}. Run \`claude-memory-admin list\` to see the stores.`);
}

function storeAt(host: Host, { stores }: Survey, folder: string): StoreLocation | undefined {
  const real = realPath(folder);
  const itself = (dir: string): StoreLocation =>
    stores.find((store) => store.realDir === realPath(dir)) ?? folderLocation(dir, rememberedPaths(host));
  // A directory set in the project's settings is the one in use, so it comes before the default store.
  const ofProject = (path: string): StoreLocation | undefined =>
    stores.find((store) => store.kind === 'custom' && (store.path === path || store.otherFolders.includes(path))) ??
    stores.find((store) => store.kind === 'project' && (store.id === slugOf(path) || store.path === path));

  if (stores.some((store) => store.realDir === real)) return itself(folder);
  const own = ofProject(real);
  if (own) return own;
  if (holdsIndex(folder) || looksLikeStore(folder)) return itself(folder);
  const inner = join(folder, 'memory');
  const isCheckout = statOrNull(join(folder, '.git')) !== null;
  // A repository's own `memory/` folder or Markdown files are not a store.
  if (isFolder(inner) && (!isCheckout || holdsIndex(inner))) return itself(inner);
  return ofProject(projectRootOf(folder)) ?? (!isCheckout && holdsMarkdown(folder) ? itself(folder) : undefined);
}
