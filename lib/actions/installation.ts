import { dirname } from 'node:path';
import { isRecord, parseRecord } from '../core/json.js';
import { HOOK_EVENTS, type HookEvent, hookCommand, ownCommands } from '../core/setup/hooks.js';
import type { Program } from '../core/setup/program.js';
import { programOf, SERVER_NAME } from '../core/setup/server-entry.js';
import { isCurrentSkill, isOwnSkill } from '../core/setup/skill.js';
import { parseDocument } from '../core/text/json-document.js';
import { BOM, decode } from '../core/text/source.js';
import { readBytes, realPath } from '../disk/files.js';
import { checkoutOf, projectRootOf } from '../disk/git.js';
import type { Host } from '../disk/host.js';
import { type Places, projectPlaces, thisProgram, userPlaces } from '../disk/installed.js';
import { sizeLimitOf } from '../journal/confine.js';

export interface Installed {
  readonly scope: 'user' | 'project';
  readonly file: string;
  /** False where it names another node or another copy of this program. Installing again mends that. */
  readonly isCurrent: boolean;
}

/** Each list is empty where the thing is not installed. */
export interface Installation {
  readonly hooks: readonly (Installed & { readonly events: readonly HookEvent[] })[];
  readonly mcp: readonly Installed[];
  readonly skill: readonly Installed[];
}

/** What a session that starts in `cwd` would find, or with null what every session would. Never throws. */
export function installation(host: Host, cwd: string | null): Installation {
  const program = thisProgram();
  const here = cwd === null ? null : realPath(cwd);
  const find = <T extends object>(
    part: keyof Places,
    folders: readonly string[],
    look: (bytes: Uint8Array, program: Program) => T | null,
  ): (T & Omit<Installed, 'isCurrent'>)[] => {
    const user = userPlaces(host)[part];
    return [...new Set([user, ...folders.map((folder) => projectPlaces(folder)[part])])].flatMap((file) => {
      try {
        const bytes = readBytes(file, sizeLimitOf(file));
        const found = bytes && look(bytes, program);
        return found ? [{ scope: file === user ? 'user' : 'project', file, ...found }] : [];
      } catch {
        // Claude Code gets nothing from such a file either.
        return [];
      }
    });
  };
  const upwards = here ? foldersUpTo(checkoutOf(here) ?? here, here) : [];
  return {
    hooks: find('hooks', here ? [projectRootOf(here), here] : [], hooksFound),
    mcp: find('mcp', upwards, serverFound),
    skill: find('skill', upwards, skillFound),
  };
}

function foldersUpTo(top: string, folder: string): string[] {
  return folder === top ? [top] : [...foldersUpTo(top, dirname(folder)), folder];
}

function hooksFound(bytes: Uint8Array, program: Program): { events: HookEvent[]; isCurrent: boolean } | null {
  const document = parseDocument('', bytes);
  const commandsOn = (event: HookEvent): string[] => ownCommands(document, event, program);
  const events = HOOK_EVENTS.filter((event) => commandsOn(event).length > 0);
  const isCurrent = events.flatMap(commandsOn).every((command) => command === hookCommand(program));
  return events.length > 0 ? { events, isCurrent } : null;
}

function serverFound(bytes: Uint8Array, { node, bin }: Program): { isCurrent: boolean } | null {
  const servers = parseRecord(decode(bytes).text.replace(BOM, ''))?.mcpServers;
  const found = isRecord(servers) ? programOf(servers[SERVER_NAME]) : null;
  return found && { isCurrent: found.node === node && found.bin === bin };
}

function skillFound(bytes: Uint8Array, program: Program): { isCurrent: boolean } | null {
  return isOwnSkill(bytes) ? { isCurrent: isCurrentSkill(bytes, program) } : null;
}
