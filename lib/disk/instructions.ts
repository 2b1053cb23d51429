import { dirname, join, relative, sep } from 'node:path';
import { isRecord, parseRecord } from '../core/json.js';
import { isInScope } from '../core/loading/rule-scope.js';
import type { SettingsLayer } from '../core/loading/settings.js';
import { isWithin, readBytes, statOrNull } from './files.js';
import { checkoutOf } from './git.js';
import { configDir, type Host } from './host.js';
import { type Instruction, InstructionLoader, type Omission, type Scope } from './instruction-loader.js';
import type { Place } from './projects.js';

export interface Chain {
  /** In the order in which they are sent. */
  readonly atLaunch: readonly Instruction[];
  /** Rules that wait for a file in their `paths:` to be read. */
  readonly scoped: readonly Instruction[];
  /** What reading the given file would add. */
  readonly afterRead: readonly Instruction[];
  readonly omissions: readonly Omission[];
}

/** `~/.claude.json` grows with every project and can be large. */
const MAX_STATE_BYTES = 256 * 1024 * 1024;

/** The instruction files of a session that starts at `place`, as Claude Code 2.1.358 picks them. */
export function readChain(host: Host, place: Place, layers: readonly SettingsLayer[], read: string | null): Chain {
  const { cwd, root } = place;
  const excludes = layers.flatMap(({ settings }) => settings.claudeMdExcludes ?? []);
  const loader = new InstructionLoader({
    cwd,
    home: host.home,
    excludes,
    outsideApproved: isOutsideApproved(host, root),
  });
  const userLayer = layers.find(({ file }) => file === join(configDir(host), 'settings.json'));
  const mode = userLayer?.settings.instructionFiles;

  const scoped: { rule: Instruction; base: string }[] = [];
  const rulesIn = (folder: string, scope: Scope, base: string): Instruction[] => {
    const found = loader.rules(folder, scope);
    for (const rule of found) if (rule.patterns) scoped.push({ rule, base });
    return found.filter((rule) => !rule.patterns);
  };
  const triggered = (file: string): Instruction[] =>
    scoped
      .splice(0)
      .flatMap(({ rule, base }) =>
        isInScope(rule.patterns ?? [], relative(base, file).replaceAll(sep, '/')) ? rule : [],
      );

  const managed = [
    ...loader.file(join(host.managedDir, 'CLAUDE.md'), 'managed'),
    ...rulesIn(join(host.managedDir, '.claude', 'rules'), 'managed', cwd),
  ];
  const user = [
    ...loader.file(join(configDir(host), 'CLAUDE.md'), 'user'),
    ...rulesIn(join(configDir(host), 'rules'), 'user', cwd),
  ];

  // A worktree inside its repository would otherwise get the checked-in files twice.
  const checkout = checkoutOf(cwd) ?? root;
  const isMainCheckout = (folder: string): boolean =>
    checkout !== root && isWithin(root, checkout) && isWithin(root, folder) && !isWithin(checkout, folder);
  const levels = foldersDownTo(cwd).map((folder) => {
    const isShared = !isMainCheckout(folder);
    const hasOwnFolder = isShared && folder !== host.home;
    const main = isShared ? loader.file(join(folder, 'CLAUDE.md'), 'project') : [];
    const inner = hasOwnFolder ? loader.file(join(folder, '.claude', 'CLAUDE.md'), 'project') : [];
    const rules = hasOwnFolder ? rulesIn(join(folder, '.claude', 'rules'), 'project', folder) : [];
    const local = loader.file(join(folder, 'CLAUDE.local.md'), 'local');
    const agents = isShared ? agentsFilesIn(folder) : [];
    return {
      files: [...main, ...inner, ...rules, ...local],
      agents,
      hasClaudeMd: main.length + inner.length + local.length > 0,
    };
  });

  const takesBoth = mode === 'claude-md-and-agents-md';
  const isAgentsOff = mode === 'claude-md' || mode === 'managed-only';
  const takesAgents = takesBoth || (!isAgentsOff && !levels.some((level) => level.hasClaudeMd));
  const texts = new Set(levels.flatMap(({ files }) => files.map(({ text }) => text)));
  const agentsAt = (path: string): Instruction[] => loader.file(path, 'project').filter(({ text }) => !texts.has(text));
  const project = levels.flatMap(({ files, agents }) => [...files, ...(takesAgents ? agents.flatMap(agentsAt) : [])]);
  const atLaunch = mode === 'managed-only' ? managed : [...managed, ...user, ...project];
  const isHidden = (path: string): boolean =>
    !takesAgents && Boolean(statOrNull(path)?.isFile()) && !loader.hasSeen(path);
  const hidden = levels
    .flatMap(({ agents }) => agents.filter(isHidden))
    .map((path): Omission => ({ path, importedBy: null, reason: 'hidden' }));
  const launched = { atLaunch, scoped: scoped.map(({ rule }) => rule), omissions: [...loader.omissions, ...hidden] };
  if (!read || !isWithin(cwd, read)) return { ...launched, afterRead: [] };

  const fromLaunch = triggered(read);
  const below = foldersDownTo(dirname(read)).filter((folder) => !isWithin(folder, cwd));
  const nested = below.map((folder) => {
    const own = [
      ...['CLAUDE.md', join('.claude', 'CLAUDE.md')].flatMap((name) => loader.file(join(folder, name), 'project')),
      ...loader.file(join(folder, 'CLAUDE.local.md'), 'local'),
    ];
    const files = [...own, ...rulesIn(join(folder, '.claude', 'rules'), 'project', folder), ...triggered(read)];
    return { files, agents: takesBoth || (takesAgents && own.length === 0) ? agentsFilesIn(folder) : [] };
  });
  const afterRead = [
    ...fromLaunch.filter(({ scope }) => scope !== 'project'),
    ...nested.flatMap(({ files }) => files),
    ...fromLaunch.filter(({ scope }) => scope === 'project'),
    ...nested.flatMap(({ agents }) => agents.flatMap(agentsAt)),
  ];
  return { ...launched, afterRead };
}

function agentsFilesIn(folder: string): string[] {
  return [join(folder, 'AGENTS.md'), join(folder, '.claude', 'AGENTS.md')];
}

/** From the top of the disk, which is itself left out. */
function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...foldersDownTo(dirname(folder)), folder];
}

function isOutsideApproved(host: Host, root: string): boolean {
  const file = join(host.env.CLAUDE_CONFIG_DIR ? configDir(host) : host.home, '.claude.json');
  try {
    const projects = parseRecord(readBytes(file, MAX_STATE_BYTES)?.toString('utf8') ?? '')?.projects;
    const project = isRecord(projects) ? projects[root.replaceAll(sep, '/')] : undefined;
    return isRecord(project) && project.hasClaudeMdExternalIncludesApproved === true;
  } catch {
    return false;
  }
}
