import { accessSync, constants } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { readTextOrNull, statOrNull } from './files.js';
import type { Host } from './host.js';

const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];
/** The line on which the shims of npm, pnpm and Yarn hand their arguments to a file near them. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\?([^"%\r\n]+\.(?:[cm]?js|exe))"\s+%\*/i;

/** Windows ignores the case of a variable's name. */
export function variableOf({ env, platform }: Host, name: string): string | undefined {
  return platform === 'win32' ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : env[name];
}

/** An empty or relative entry means the working folder, where a project could plant a program. */
export function searchPath(host: Host): string[] {
  return (variableOf(host, 'PATH') ?? '')
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((entry) => isAbsolute(entry));
}

/** Looks only: nothing is run. */
export function findProgram(host: Host, name: string): string | null {
  const listed = variableOf(host, 'PATHEXT')?.toLowerCase().split(';') ?? WINDOWS_ENDINGS;
  const endings = host.platform === 'win32' ? listed.filter((ending) => WINDOWS_ENDINGS.includes(ending)) : [''];
  const candidates = searchPath(host).flatMap((folder) => endings.map((ending) => join(folder, name + ending)));
  return candidates.find((path) => statOrNull(path)?.isFile() && (host.platform === 'win32' || mayRun(path))) ?? null;
}

function mayRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** How to start a program without a shell. A batch file needs one, so what it would start is started instead. */
export function launcherOf(path: string): [file: string, ...args: string[]] {
  if (!/\.(?:cmd|bat)$/i.test(path)) return [path];
  const relative = SHIM_TARGET.exec(readTextOrNull(path) ?? '')?.[1];
  const target = relative && join(dirname(path), ...relative.split('\\'));
  if (!target || !statOrNull(target)?.isFile())
    throw new Refusal(
      'setup',
      'is a batch file that needs a shell, and none is used here. Install it with npm, or put its .exe on PATH.',
    );
  return /\.exe$/i.test(target) ? [target] : [process.execPath, target];
}
