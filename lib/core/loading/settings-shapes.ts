import { isRecord } from '../json.js';

interface Shape {
  /** Ends the sentence "It must be…". */
  readonly wanted: string;
  fits(value: unknown): boolean;
}

const FLAG: Shape = { wanted: 'true or false', fits: (value) => typeof value === 'boolean' };
const TEXT: Shape = { wanted: 'a string', fits: (value) => typeof value === 'string' };
const BLOCK: Shape = { wanted: 'an object', fits: isRecord };

/** Keys that have been seen to void a file when their type is wrong. Claude Code knows many more. */
export const SHAPES: ReadonlyMap<string, Shape> = new Map(
  Object.entries<Shape>({
    autoMemoryEnabled: FLAG,
    autoMemoryDirectory: TEXT,
    cleanupPeriodDays: {
      wanted: 'a whole number from 1 up',
      fits: (value) => Number.isInteger(value) && Number(value) > 0,
    },
    claudeMdExcludes: { wanted: 'a list of strings', fits: (value) => Array.isArray(value) && value.every(TEXT.fits) },
    permissions: {
      wanted: 'an object with lists for allow, ask and deny',
      fits: (value) =>
        isRecord(value) &&
        [value.allow, value.ask, value.deny].every((list) => list === undefined || Array.isArray(list)),
    },
    alwaysThinkingEnabled: FLAG,
    apiKeyHelper: TEXT,
    disableAllHooks: FLAG,
    enableAllProjectMcpServers: FLAG,
    enabledPlugins: BLOCK,
    env: BLOCK,
    includeCoAuthoredBy: FLAG,
    language: TEXT,
    model: TEXT,
    outputStyle: TEXT,
    sandbox: BLOCK,
    statusLine: BLOCK,
  }),
);
