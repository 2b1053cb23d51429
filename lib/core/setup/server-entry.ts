import { Refusal } from '../errors.js';
import { isRecord } from '../json.js';
import { childOf, nodeAt, parseDocument, rawAt, removal, replacement } from '../text/json-document.js';
import { bytesOf } from '../text/source.js';
import { applySplices } from '../text/splice.js';
import { type Installable, withNew } from './part.js';
import type { Program } from './program.js';

export const SERVER_NAME = 'memory-admin';
const KEYS = ['mcpServers', SERVER_NAME];

function serverEntry({ node, bin }: Program): object {
  return { type: 'stdio', command: node, args: [bin, 'mcp'] };
}

/** What an entry under our name starts, or null if it is not one that was installed from here. */
export function programOf(entry: unknown): Program | null {
  if (!isRecord(entry) || typeof entry.command !== 'string' || !Array.isArray(entry.args)) return null;
  const [bin, word]: unknown[] = entry.args;
  return typeof bin === 'string' && /[\\/]server\.mjs$/.test(bin) && word === 'mcp'
    ? { node: entry.command, bin }
    : null;
}

/** The MCP entry in `.mcp.json` or `~/.claude.json`. Flags and variables that the user has added to it are kept. */
export function serverEntryIn(path: string, program: Program): Installable {
  const read = (content: Uint8Array | null) => {
    const document = parseDocument(path, content);
    const found = programOf(JSON.parse(rawAt(document, KEYS) ?? 'null'));
    return { document, entry: nodeAt(document, KEYS), found };
  };
  return {
    install(content) {
      const unsafe = [program.node, program.bin].find((each) => /\$\{.*\}/.test(each));
      if (unsafe)
        throw new Refusal(
          'setup',
          `Claude Code would take part of ${unsafe} for a variable. Move it, or add --no-mcp.`,
        );
      const { document, entry, found } = read(content);
      if (!entry) return bytesOf(withNew(document, KEYS, serverEntry(program)).source);
      const [node, bin] = [childOf(entry, 'command'), childOf(entry, 'args')?.children?.[0]];
      if (!found || !node || !bin)
        throw new Refusal(
          'clash',
          `${path} has another MCP server called ${SERVER_NAME}, so it is left alone. Rename that one, or add --no-mcp.`,
        );
      if (found.node === program.node && found.bin === program.bin) return content;
      return applySplices(document.source, [replacement(node, program.node), replacement(bin, program.bin)]);
    },
    remove(content) {
      const { document, entry, found } = read(content);
      const property = found && entry?.parent;
      if (!property) return content;
      const servers = property.parent;
      const outermost = (servers?.children?.length === 1 && servers.parent) || property;
      return applySplices(document.source, [removal(outermost)]);
    },
  };
}
