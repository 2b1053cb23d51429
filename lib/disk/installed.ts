import { basename, dirname, join, sep } from 'node:path';
import type { Program } from '../core/setup/program.js';
import { realPath } from './files.js';
import { clientStateFile, configDir, type Host } from './host.js';
import { PACKAGE_DIR } from './package.js';

export const SKILL_PATH = 'skills/memory-prune/SKILL.md';
/** All that `init` writes in a project. Hooks name this machine's paths, so they go in the file that is not shared. */
export const PROJECT_FILES = {
  hooks: '.claude/settings.local.json',
  mcp: '.mcp.json',
  skill: `.claude/${SKILL_PATH}`,
  block: 'CLAUDE.md',
} as const;

/** The file for each thing that is installed. */
export type Places = Readonly<Record<'hooks' | 'mcp' | 'skill', string>>;

export function userPlaces(host: Host): Places {
  const config = configDir(host);
  return {
    hooks: join(config, 'settings.json'),
    mcp: clientStateFile(host),
    skill: join(config, SKILL_PATH),
  };
}

export function projectPlaces(folder: string): Places {
  const { hooks, mcp, skill } = PROJECT_FILES;
  return { hooks: join(folder, hooks), mcp: join(folder, mcp), skill: join(folder, skill) };
}

export function thisProgram(): Program {
  // Git Bash, which runs hooks on Windows, is surest of forward slashes.
  const portable = (path: string): string => path.split(sep).join('/');
  return { node: portable(lastingPath(process.execPath)), bin: portable(join(PACKAGE_DIR, 'server.mjs')) };
}

/** Homebrew deletes a version's folder at each upgrade, and keeps a link to the current one. */
function lastingPath(node: string): string {
  const formula = dirname(dirname(dirname(node)));
  const linked = join(dirname(dirname(formula)), 'opt', basename(formula), 'bin', 'node');
  return basename(dirname(formula)) === 'Cellar' && realPath(linked) === node ? linked : node;
}
