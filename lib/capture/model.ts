import { printable } from '../core/environment/tools.js';
import { messageOf, Refusal } from '../core/errors.js';
import { findProgram } from '../disk/find-program.js';
import type { Host } from '../disk/host.js';
import { callApi, endpointOf } from './model-api.js';
import { type Call, failed, type Outcome } from './model-call.js';
import { callClaude, OWN_CALL_VARIABLE } from './model-claude.js';
import { findKey, isKey, KEY_VARIABLE, keyHider } from './model-key.js';
import {
  type ModelSettings,
  NO_TOKENS,
  readSettings,
  readUsage,
  recordOutcome,
  reserveCall,
  type Usage,
} from './model-state.js';
import { scrub } from './scrub.js';

const TIMEOUT_MS = 90_000;
const LONGEST_TIMEOUT_MS = 3_600_000;
/** A model may think before it replies, and that counts towards its limit. */
const ROOM_TO_THINK = 4096;
const LONGEST_FAILURE = 400;

export interface ModelRequest {
  /** One word, shown beside a failure. */
  readonly purpose: string;
  readonly system: string;
  readonly prompt: string;
  readonly maxTokens: number;
  /** A cancelled call counts against the cap, but is no failure: the signal's reason is thrown. */
  readonly signal?: AbortSignal;
}

export interface ModelStatus extends ModelSettings, Usage {
  /** Where the key is, never what it is. */
  readonly keySource: string | null;
  /** Why no call can be made, the cap apart. */
  readonly problem: string | null;
}

/**
 * The one way to the model: scrubs, counts against the cap, calls and records. It knows nothing of stores, so the
 * caller keeps private ones out. A refusal's code is `locked` at the cap, and `setup` where there is no usable reply.
 */
export async function askModel(host: Host, request: ModelRequest): Promise<string> {
  const { purpose, system, prompt, maxTokens, signal } = request;
  signal?.throwIfAborted();
  const { access, model, cap } = readSettings(host);
  const send = senderFor(host, access);
  await reserveCall(host, cap);

  const withoutKey = keyHider(host);
  // A cut through an emoji leaves half a pair, which the API refuses; the round trip through UTF-8 mends it.
  const clean = (text: string): string => Buffer.from(scrub(withoutKey(text))).toString();
  const outcome = await send({
    model,
    system: clean(system),
    prompt: clean(prompt),
    maxTokens: maxTokens + ROOM_TO_THINK,
    timeoutMs: timeoutOf(host),
    signal,
  }).catch((error: unknown) => failed(`The model could not be called: ${messageOf(error)}`));

  if ('text' in outcome) {
    await recordOutcome(host, outcome.tokens, null);
    return withoutKey(outcome.text);
  }
  signal?.throwIfAborted();
  const message = printable(clean(outcome.failure), LONGEST_FAILURE);
  await recordOutcome(host, outcome.tokens, { purpose, message });
  throw new Refusal('setup', message);
}

/** For a reply that arrived whole, but that its caller could not use. */
export function recordBadReply(host: Host, purpose: string, why: string): Promise<void> {
  return recordOutcome(host, NO_TOKENS, { purpose, message: printable(why, LONGEST_FAILURE) });
}

/** Reads a few small files. Nothing is run or sent. */
export function modelStatus(host: Host): ModelStatus {
  const settings = readSettings(host);
  let problem: string | null = null;
  try {
    senderFor(host, settings.access);
  } catch (error) {
    problem = messageOf(error);
  }
  return { ...settings, keySource: findKey(host)?.source ?? null, problem, ...readUsage(host) };
}

/** Whether this process runs under a `claude -p` that we started. A hook that does must do nothing. */
export function isOwnModelCall(env: Host['env']): boolean {
  return Boolean(env[OWN_CALL_VARIABLE]);
}

function senderFor(host: Host, access: ModelSettings['access']): (call: Call) => Promise<Outcome> {
  if (isOwnModelCall(host.env)) throw new Refusal('setup', 'One model call may not start another.');
  if (access === 'claude') {
    const program = findProgram(host, 'claude');
    if (!program) throw new Refusal('setup', 'No model is set up: the access is `claude`, but it is not on PATH.');
    return async (call) => callClaude(host, program, call);
  }
  const key = findKey(host);
  if (!key)
    throw new Refusal(
      'setup',
      `No model is set up. Set ${KEY_VARIABLE}, run \`key set\`, or use your login with \`key --access claude\`.`,
    );
  if (!isKey(key.key)) throw new Refusal('setup', `What ${key.source} holds is not a key.`);
  endpointOf(host);
  return (call) => callApi(host, key, call);
}

/** Claude Code reads the same variable. */
function timeoutOf({ env }: Host): number {
  const chosen = Math.floor(Number(env.API_TIMEOUT_MS));
  return chosen > 0 ? Math.min(chosen, LONGEST_TIMEOUT_MS) : TIMEOUT_MS;
}
