import { messageOf } from '../errors.js';
import { isRecord } from '../json.js';

/** The keys that decide what loads and how long transcripts last. Other values are never kept: they can hold keys. */
export interface Settings {
  readonly autoMemoryEnabled?: boolean;
  readonly autoMemoryDirectory?: string;
  readonly cleanupPeriodDays?: number;
  readonly claudeMdExcludes?: readonly string[];
  /** Whether CLAUDE.md, AGENTS.md or both load. Only the user's own file is asked. */
  readonly instructionFiles?: unknown;
  /** `CLAUDE_CODE_DISABLE_AUTO_MEMORY` in the `env` block. */
  readonly disableVariable?: string;
}

export interface SettingsLayer {
  readonly file: string;
  readonly settings: Settings;
  /** Why Claude Code ignores the whole file. */
  readonly voidedBy: string | null;
}

export const DISABLE_VARIABLE = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
export const DEFAULT_RETENTION_DAYS = 30;

const SHAPES: Readonly<Record<string, (value: unknown) => boolean>> = {
  autoMemoryEnabled: (value) => typeof value === 'boolean',
  autoMemoryDirectory: (value) => typeof value === 'string',
  cleanupPeriodDays: (value) => Number.isInteger(value) && Number(value) > 0,
  claudeMdExcludes: (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  env: isRecord,
};

/** Settings are strict JSON, and one known key of the wrong type voids the file. */
export function parseSettings(file: string, text: string): SettingsLayer {
  const voided = (voidedBy: string): SettingsLayer => ({ file, settings: {}, voidedBy });
  let json: unknown;
  try {
    json = JSON.parse(text.trim() || '{}');
  } catch (error) {
    return voided(messageOf(error));
  }
  if (!isRecord(json)) return voided('it is not a JSON object');
  for (const [key, fits] of Object.entries(SHAPES))
    if (key in json && !fits(json[key])) return voided(`${key} has a bad value`);
  const { autoMemoryEnabled, autoMemoryDirectory, cleanupPeriodDays, claudeMdExcludes } = json as Settings;
  const instructionFiles = ['pluginConfigs', 'agents-md@builtin', 'options', 'instructionFiles'].reduce<unknown>(
    (value, key) => (isRecord(value) ? value[key] : undefined),
    json,
  );
  const variable = isRecord(json.env) ? json.env[DISABLE_VARIABLE] : undefined;
  const disableVariable = variable === undefined ? undefined : String(variable);
  return {
    file,
    settings: {
      autoMemoryEnabled,
      autoMemoryDirectory,
      cleanupPeriodDays,
      claudeMdExcludes,
      instructionFiles,
      disableVariable,
    },
    voidedBy: null,
  };
}

/** `layers` are strongest first. */
export function settingOf<K extends keyof Settings>(layers: readonly SettingsLayer[], key: K): Settings[K] {
  return layers.find((layer) => layer.settings[key] !== undefined)?.settings[key];
}

/** The variable can force memory on as well as off, and an `env` block beats the shell. */
export function isMemoryOn(layers: readonly SettingsLayer[], shellValue: string | undefined): boolean {
  const variable = (settingOf(layers, 'disableVariable') ?? shellValue ?? '').trim().toLowerCase();
  if (['1', 'true', 'yes', 'on'].includes(variable)) return false;
  if (['0', 'false', 'no', 'off'].includes(variable)) return true;
  return settingOf(layers, 'autoMemoryEnabled') ?? true;
}

/** Null means the default store. A bad winning value gives that too, not the next layer's value. */
export function customMemoryDirectory(layers: readonly SettingsLayer[], home: string): string | null {
  const value = settingOf(layers, 'autoMemoryDirectory') ?? '';
  if (/^(?:\/|[A-Za-z]:[\\/])./.test(value)) return value;
  if (!/^~[\\/]/.test(value)) return null;
  let depth = 0;
  for (const part of value.slice(2).split(/[\\/]/)) {
    if (part === '..' && --depth < 0) return null;
    if (!['', '.', '..'].includes(part)) depth++;
  }
  return depth > 0 ? home + value.slice(1) : null;
}
