import { opendirSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { INSTRUCTION_MAX_BYTES } from '../core/limits.js';
import { importsOf, isImportable, MAX_HOPS } from '../core/loading/imports.js';
import { ruleScope } from '../core/loading/rule-scope.js';
import { stripInstructions } from '../core/memory/load.js';
import { isFolder, isWithin, readTextOrNull, realPath, statOrNull } from './files.js';
import { expandHome } from './host.js';

export type Scope = 'managed' | 'user' | 'project' | 'local';

export interface Instruction {
  readonly path: string;
  readonly scope: Scope;
  readonly importedBy: string | null;
  /** What the model is sent. */
  readonly text: string;
  /** From its `paths:`. It confines a file only where that is found as a rule. */
  readonly patterns: readonly string[] | null;
}

export interface Omission {
  readonly path: string;
  readonly importedBy: string | null;
  readonly reason:
    | 'missing'
    | 'too-deep'
    | 'extension'
    | 'needs-approval'
    | 'excluded'
    | 'too-large'
    | 'empty'
    | 'hidden';
}

export interface LoaderOptions {
  readonly cwd: string;
  readonly home: string;
  readonly excludes: readonly string[];
  /** Whether the user has let this project import from outside the starting folder. */
  readonly outsideApproved: boolean;
}

/** Reads instruction files with their imports. It remembers what it has read, since a file loads only once. */
export class InstructionLoader {
  readonly omissions: Omission[] = [];
  readonly #options: LoaderOptions;
  readonly #excludes: readonly ((path: string) => boolean)[];
  readonly #seen = new Set<string>();

  constructor(options: LoaderOptions) {
    this.#options = options;
    this.#excludes = options.excludes.filter(Boolean).map((pattern) => picomatch(pattern, { dot: true }));
  }

  /** The file, then its imports, depth first. */
  file(path: string, scope: Scope, importedBy: string | null = null, hops = 0): Instruction[] {
    const omit = (reason: Omission['reason']): [] => {
      this.omissions.push({ path, importedBy, reason });
      return [];
    };
    const stats = statOrNull(path);
    // With no extension, a missing import is most likely a handle or a package, such as @types/node.
    if (!stats?.isFile()) return importedBy && extname(path) !== '' ? omit('missing') : [];
    const real = realPath(path);
    if (this.#seen.has(real)) return [];
    if (hops > MAX_HOPS) return omit('too-deep');
    if (importedBy && !this.#mayReach(real, scope)) return omit('needs-approval');
    if (scope !== 'managed' && this.#excludes.some((matches) => matches(path.replaceAll('\\', '/'))))
      return omit('excluded');
    this.#seen.add(real);
    if (!isImportable(basename(path))) return omit('extension');
    if (stats.size > INSTRUCTION_MAX_BYTES) return omit('too-large');

    const whole = readTextOrNull(path) ?? '';
    const { start, text } = stripInstructions(whole);
    if (text === '') return omit('empty');
    const imports = importsOf(whole.slice(start)).map((target) =>
      resolve(dirname(real), expandHome(target, this.#options.home)),
    );
    const own = { path, scope, importedBy, text, patterns: ruleScope(whole.slice(0, start)) };
    return [own, ...imports.flatMap((target) => this.file(target, scope, path, hops + 1))];
  }

  /** Every rule under a folder with its imports, in the order of the disk. A linked rule goes by its real path. */
  rules(folder: string, scope: Scope, visited = new Set<string>()): Instruction[] {
    if (!isFolder(folder) || visited.has(realPath(folder))) return [];
    visited.add(realPath(folder));
    return namesInDiskOrder(folder).flatMap((name) => {
      const path = realPath(join(folder, name));
      if (!isFolder(path) && !name.endsWith('.md')) return [];
      const isLinked = path !== join(folder, name);
      if (isLinked && !this.#mayReach(path, scope)) {
        this.omissions.push({ path, importedBy: null, reason: 'needs-approval' });
        return [];
      }
      return isFolder(path) ? this.rules(path, scope, visited) : this.file(path, scope);
    });
  }

  hasSeen(path: string): boolean {
    return this.#seen.has(realPath(path));
  }

  #mayReach(real: string, scope: Scope): boolean {
    return scope === 'user' || this.#options.outsideApproved || isWithin(this.#options.cwd, real);
  }
}

/** `readdir` sorts its answer, and the client does not. */
function namesInDiskOrder(folder: string): string[] {
  const names: string[] = [];
  try {
    const directory = opendirSync(folder);
    for (let entry = directory.readSync(); entry; entry = directory.readSync()) names.push(entry.name);
    directory.closeSync();
  } catch {
    // A folder that cannot be listed holds no rule that the client could load either.
  }
  return names;
}
