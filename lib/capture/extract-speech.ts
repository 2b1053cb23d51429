// What of one transcript record may be sent: what the user typed, what Claude answered, and a line for each action.
import { isRecord, textOrNull } from '../core/json.js';
import { oneLine, shorten } from '../core/text/words.js';

const LONGEST_MESSAGE = 4000;
/** A long message tends to end with its conclusion. */
const KEPT_ENDING = 1200;
const LONGEST_ACTION = 200;

const REMINDER = /<system-reminder>[\s\S]*?(?:<\/system-reminder>|$)/g;
/** Slash commands, shell output and the editor's selection are stored as the user's text. Other tags were typed. */
const CLIENT_TAGS = [
  '(?:bash|local-command|system|mcp|teammate|fork|cross-session|session-start)-[a-z-]{1,40}',
  'ide_[a-z_]{1,40}',
  'command-(?:name|message|args|contents|stdout|stderr)',
  'task-notification',
  'user-(?:memory-input|prompt-submit-hook)',
].join('|');
const LEADING_TAG = new RegExp(String.raw`\s*<(${CLIENT_TAGS})(?:\s[^<>]{0,500})?>([\s\S]*?)(?:</\1>|$)`, 'gy');
const TYPED_TAG = 'command-args';
const INTERRUPTION = '[Request interrupted';
/** A tag alone in backticks is only being talked about. */
const SPAN_TAG = /`<\/?private>`|<(\/?)private(?:\s[^<>]{0,200})?>/gi;
const EDITING_TOOLS = new Set<unknown>(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);

export interface Line {
  readonly from: 'user' | 'claude' | 'action';
  readonly text: string;
}

/** Not yet scrubbed. Tool results, thinking, subagents, summaries and whatever the client injected give nothing. */
export function speechIn(record: Readonly<Record<string, unknown>>): Line[] {
  const { type, message, attachment } = record;
  if (isInjected(record)) return [];
  // What is typed while Claude works is stored as an attachment.
  if (isRecord(attachment) && attachment.type === 'queued_command')
    return attachment.commandMode === 'prompt' && !isInjected(attachment) ? typedIn(blocksOf(attachment.prompt)) : [];
  if (!isRecord(message)) return [];
  const blocks = blocksOf(message.content);
  if (type === 'user') return blocks.some((block) => block.type === 'tool_result') ? [] : typedIn(blocks);
  if (type !== 'assistant' || message.model === '<synthetic>') return [];
  return [...lineOf('claude', textsIn(blocks)), ...blocks.flatMap(actionIn)];
}

/**
 * The lines as they may be sent. `depth` counts the `<private>` spans that earlier messages left open, and is given
 * back for the next. Each text is scrubbed whole and only then cut, since half a secret has no shape.
 */
export function sendable(
  lines: readonly Line[],
  depth: number,
  clean: (text: string) => string,
): { lines: Line[]; depth: number } {
  let open = depth;
  const kept = lines.flatMap(({ from, text }): Line[] => {
    if (from === 'action') return open > 0 ? [] : [{ from, text: shorten(oneLine(clean(text)), LONGEST_ACTION) }];
    let start = open > 0 ? null : 0;
    for (const { 0: tag, 1: closes, index } of text.matchAll(SPAN_TAG)) {
      if (closes !== undefined) open = Math.max(0, open + (closes ? -1 : 1));
      if (open === 0) start ??= index + tag.length;
    }
    return start === null ? [] : lineOf(from, [cut(clean(text.slice(start)))]);
  });
  return { lines: kept, depth: open };
}

function cut(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  return `${text.slice(0, LONGEST_MESSAGE - KEPT_ENDING)} […] ${text.slice(-KEPT_ENDING)}`;
}

function isInjected(record: Readonly<Record<string, unknown>>): boolean {
  const { isMeta, isSidechain, isCompactSummary, isApiErrorMessage, origin } = record;
  return Boolean(
    isMeta || isSidechain || isCompactSummary || isApiErrorMessage || (isRecord(origin) && origin.kind !== 'human'),
  );
}

function blocksOf(content: unknown): Record<string, unknown>[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

function textsIn(blocks: readonly Record<string, unknown>[]): string[] {
  return blocks.flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? text : []));
}

function typedIn(blocks: readonly Record<string, unknown>[]): Line[] {
  const typed = textsIn(blocks)
    .filter((text) => !text.startsWith(INTERRUPTION))
    .map((text) => text.replace(REMINDER, ''))
    .map((text) => text.replace(LEADING_TAG, (_, tag: string, inner: string) => (tag === TYPED_TAG ? inner : '')));
  return lineOf('user', typed);
}

function lineOf(from: Line['from'], texts: readonly string[]): Line[] {
  const text = texts.join('\n').trim();
  return text ? [{ from, text }] : [];
}

/** Never what a file holds. */
function actionIn({ type, name, input }: Record<string, unknown>): Line[] {
  if (type !== 'tool_use' || !isRecord(input)) return [];
  const command = name === 'Bash' && textOrNull(input.command);
  const file = EDITING_TOOLS.has(name) && textOrNull(input.file_path ?? input.notebook_path);
  return lineOf('action', command ? [`Ran: ${command}`] : file ? [`Edited: ${file}`] : []);
}
