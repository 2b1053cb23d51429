/** What Claude Code loads from an index, measured on 2.1.358. A unit is a UTF-16 code unit. */
export const INDEX_LIMIT = { lines: 200, units: 25_000 } as const;
/** From here Claude Code tells the model to shrink the index. */
export const INDEX_WARNING = { lines: 160, units: 20_000 } as const;
/** Where Claude Code stops when it writes a missing index itself. */
export const INDEX_TARGET = { lines: 140, units: 17_500 } as const;
/** Claude Code skips a larger index altogether. */
export const INDEX_MAX_BYTES = 4 * 1024 * 1024;
/** It skips a larger instruction file too. */
export const INSTRUCTION_MAX_BYTES = INDEX_MAX_BYTES;

/** This program's own limits, far above real use. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;
/** `~/.claude.json` grows with every project and can be large. */
export const MAX_CLIENT_STATE_BYTES = 256 * 1024 * 1024;
export const MAX_NOTES = 50_000;
export const MAX_FOLDER_DEPTH = 16;
export const MAX_REQUEST_BYTES = 8 * 1024 * 1024;
/** How long a writer that has truncated a file has to fill it. */
export const REFILL_MS = 250;
