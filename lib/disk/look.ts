// A survey of hundreds of projects asks about the same folders again and again, and mostly learns what the last one did.

type Outcome<T> = { readonly answer: T } | { readonly failure: unknown };

/** What the disk has answered. While `inOneLook` runs, nothing is asked twice. */
export class Look {
  readonly #outcomes = new Map<object, Map<string, Outcome<unknown>>>();
  /** In the order of asking, so that a file's kind and size are checked before it is read. */
  readonly #checks: (() => boolean)[] = [];

  /** Asks everything again, which is far quicker than working out anew what follows from it. */
  stillHolds(): boolean {
    return inOneLook(() => this.#checks.every((check) => check()), null);
  }

  outcomeOf<T>(ask: (path: string) => T, isAlike: (a: T, b: T) => boolean, path: string): Outcome<T> {
    const outcomes = (this.#outcomes.get(ask) ?? new Map()) as Map<string, Outcome<T>>;
    const known = outcomes.get(path);
    if (known) return known;
    const was = inOneLook(() => attempt(ask, path), null);
    this.#outcomes.set(ask, outcomes.set(path, was));
    this.#checks.push(() => {
      const now = attempt(ask, path);
      if ('answer' in was) return 'answer' in now && isAlike(was.answer, now.answer);
      return 'failure' in now && String(was.failure) === String(now.failure);
    });
    return was;
  }
}

let current: Look | null = null;

/** `read` must neither write nor wait. Give the same `look` again to carry on with it. */
export function inOneLook<T>(read: () => T, look: Look | null): T {
  const outer = current;
  current = look;
  try {
    return read();
  } finally {
    current = outer;
  }
}

export function isLooking(): boolean {
  return current !== null;
}

/** Makes a way of reading the disk part of any look. What is read in another way goes unnoticed by `stillHolds`. */
export function question<T>(ask: (path: string) => T, isAlike: (a: T, b: T) => boolean): (path: string) => T {
  return (path) => {
    if (!current) return ask(path);
    const outcome = current.outcomeOf(ask, isAlike, path);
    if ('failure' in outcome) throw outcome.failure;
    return outcome.answer;
  };
}

function attempt<T>(ask: (path: string) => T, path: string): Outcome<T> {
  try {
    return { answer: ask(path) };
  } catch (failure) {
    return { failure };
  }
}
