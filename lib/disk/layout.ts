import { basename, dirname, join } from 'node:path';
import { INDEX_FILE, isMarkdown } from '../core/memory/paths.js';
import { entriesOf, isFolder } from './files.js';
import { configDir, type Host } from './host.js';

/** Where stores are to be looked for. */
export interface Layout {
  readonly projectsDir: string;
  readonly slugs: readonly string[];
  /** The folder that holds `agent-memory/`. */
  readonly agentsParent: string | null;
  /** Set when `--root` is one memory folder. */
  readonly onlyFolder: string | null;
}

export function subfoldersOf(folder: string): string[] {
  const visible = entriesOf(folder).filter((entry) => !entry.name.startsWith('.'));
  return visible
    .filter((entry) => entry.isDirectory() || isFolder(join(folder, entry.name)))
    .map((entry) => entry.name)
    .sort();
}

export function holdsIndex(folder: string): boolean {
  return entriesOf(folder).some(({ name }) => name === INDEX_FILE);
}

export function holdsMarkdown(folder: string): boolean {
  return entriesOf(folder).some(({ name }) => isMarkdown(name));
}

/** For a folder that has lost its index, or had all its notes deleted. */
export function looksLikeStore(folder: string): boolean {
  return basename(folder) === 'memory' || isFolder(join(folder, '.trash'));
}

/** `--root` takes a copy of `projects/` or one memory folder, and also one project's folder, `.claude` or a home. */
export function findLayout(host: Host): Layout {
  const { root } = host;
  const projects = (projectsDir: string, agentsParent: string | null): Layout => ({
    projectsDir,
    slugs: subfoldersOf(projectsDir),
    agentsParent,
    onlyFolder: null,
  });
  if (!root) return projects(join(configDir(host), 'projects'), configDir(host));

  const single: Layout = { projectsDir: root, slugs: [], agentsParent: null, onlyFolder: root };
  const holdsProjects = (folder: string): boolean =>
    subfoldersOf(folder).some((name) => isFolder(join(folder, name, 'memory')));
  if (holdsIndex(root)) return single;
  if (holdsProjects(root)) return projects(root, null);
  const config = [root, join(root, '.claude')].find(
    (folder) => holdsProjects(join(folder, 'projects')) || isFolder(join(folder, 'agent-memory')),
  );
  if (config) return projects(join(config, 'projects'), config);
  if (isFolder(join(root, 'memory')))
    return { ...single, projectsDir: dirname(root), slugs: [basename(root)], onlyFolder: null };
  return looksLikeStore(root) || holdsMarkdown(root) ? single : projects(root, null);
}
