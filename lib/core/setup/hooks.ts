import type { Node } from 'jsonc-parser';
import {
  addition,
  childOf,
  type JsonDocument,
  nodeAt,
  parseDocument,
  removal,
  replacement,
  spliced,
} from '../text/json-document.js';
import { bytesOf } from '../text/source.js';
import { type Content, type Installable, misshapen, withNew } from './part.js';
import { commandLine, PROGRAM_NAME, type Program } from './program.js';

export const HOOK_EVENTS = ['Stop', 'PreCompact', 'SessionEnd'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** Shown while the hook runs. It is also how a hook is known to be ours after the program has moved. */
const STATUS = `Capturing memories (${PROGRAM_NAME})`;
const TIMEOUT_SECONDS = 30;

export function hookCommand(program: Program): string {
  return `${commandLine(program)} hook`;
}

/** The capture hooks in a settings file. */
export function hooksIn(path: string, program: Program): Installable {
  const forEvents = (content: Content, edit: typeof withHook): Content => {
    const document = parseDocument(path, content);
    const edited = HOOK_EVENTS.reduce((each, event) => edit(each, event, program), document);
    return edited === document ? content : bytesOf(edited.source);
  };
  return { install: (content) => forEvents(content, withHook), remove: (content) => forEvents(content, withoutHook) };
}

/** The commands of our hooks on an event. */
export function ownCommands(document: JsonDocument, event: HookEvent, program: Program): string[] {
  return ownHooks(document, event, program).map(commandOf);
}

/** Whether memory-mcp's own capture is installed here too. */
export function hasEarlierCapture(document: JsonDocument): boolean {
  return hooksOn(document, 'Stop').some((hook) => /(?:memory-mcp|claude-code-memory).*extractor/.test(commandOf(hook)));
}

function itemsOf(node: Node | undefined): Node[] {
  return node?.type === 'array' ? (node.children ?? []) : [];
}

function commandOf(hook: Node): string {
  return String(childOf(hook, 'command')?.value ?? '');
}

function hooksOn(document: JsonDocument, event: HookEvent): Node[] {
  return itemsOf(nodeAt(document, ['hooks', event])).flatMap((group) => itemsOf(childOf(group, 'hooks')));
}

function ownHooks(document: JsonDocument, event: HookEvent, program: Program): Node[] {
  return hooksOn(document, event).filter(
    (hook) => childOf(hook, 'statusMessage')?.value === STATUS || commandOf(hook) === hookCommand(program),
  );
}

function withHook(document: JsonDocument, event: HookEvent, program: Program): JsonDocument {
  const command = hookCommand(program);
  const own = ownHooks(document, event, program).flatMap((hook) => childOf(hook, 'command') ?? []);
  if (own.length > 0)
    return spliced(
      document,
      own.flatMap((node) => (node.value === command ? [] : replacement(node, command))),
    );
  const group = { hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS, statusMessage: STATUS }] };
  const groups = nodeAt(document, ['hooks', event]);
  if (!groups) return withNew(document, ['hooks', event], [group]);
  if (groups.type !== 'array') throw misshapen(document, ['hooks', event], 'a list');
  return spliced(document, [addition(document, groups, undefined, group)]);
}

function withoutHook(document: JsonDocument, event: HookEvent, program: Program): JsonDocument {
  const [hook] = ownHooks(document, event, program);
  if (!hook) return document;
  // Whatever held nothing else goes too: the group, then the event, then `hooks` itself.
  const group = hook.parent?.parent?.parent;
  const onEvent = group?.parent?.parent;
  const outermost = [hook, group, onEvent].find((node) => node?.parent?.children?.length !== 1);
  return withoutHook(spliced(document, [removal(outermost ?? onEvent?.parent?.parent ?? hook)]), event, program);
}
