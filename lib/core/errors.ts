/** Why something was not done. Each door maps a code to its own status or exit code. */
export type RefusalCode =
  | 'bad-input'
  | 'not-found'
  | 'stale'
  | 'clash'
  | 'nothing-to-do'
  | 'read-only'
  | 'outside-store'
  | 'too-large'
  | 'unreadable'
  | 'locked'
  | 'disk'
  | 'setup';

/** An expected failure, with a message written for the user. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
