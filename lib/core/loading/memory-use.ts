import { shortPath } from '../text/phrases.js';
import {
  DISABLE_VARIABLE,
  isMemoryOn,
  layerSetting,
  type SettingsLayer,
  settingOf,
  variableMeaning,
} from './settings.js';

/** Whether new sessions read and write a store, and what decided. */
export interface MemoryUse {
  /** `moved` where memory is on, but kept in another store. */
  readonly state: 'on' | 'off' | 'moved';
  /** Null where nothing is set. */
  readonly key: 'autoMemoryEnabled' | 'autoMemoryDirectory' | typeof DISABLE_VARIABLE | null;
  /** Null for the default, and for a variable of the shell. */
  readonly file: string | null;
  readonly line: number | null;
  readonly movedTo?: string;
  /** A subfolder or worktree whose sessions use the store all the same. */
  readonly usedFrom?: string;
}

export function memorySwitch(layers: readonly SettingsLayer[], shellValue: string | undefined): MemoryUse {
  const state = isMemoryOn(layers, shellValue) ? 'on' : 'off';
  if (variableMeaning(settingOf(layers, 'disableVariable') ?? shellValue) !== null)
    return { state, key: DISABLE_VARIABLE, ...placeOf(layers, 'disableVariable') };
  const place = placeOf(layers, 'autoMemoryEnabled');
  return { state, key: place.file ? 'autoMemoryEnabled' : null, ...place };
}

export function movedBy(layers: readonly SettingsLayer[], movedTo: string): MemoryUse {
  return { state: 'moved', key: 'autoMemoryDirectory', ...placeOf(layers, 'autoMemoryDirectory'), movedTo };
}

function placeOf(
  layers: readonly SettingsLayer[],
  key: keyof SettingsLayer['settings'],
): Pick<MemoryUse, 'file' | 'line'> {
  const layer = layerSetting(layers, key);
  return { file: layer?.file ?? null, line: layer?.lineOf(key) ?? null };
}

export function describeUse({ state, key, file, line, movedTo, usedFrom }: MemoryUse, home: string): string {
  if (!key) return 'Auto memory is on by default.';
  const source = file ? `${shortPath(file, home)}${line ? `:${line}` : ''}` : 'the shell that started this program';
  const verdict = movedTo
    ? `Memory is kept in ${shortPath(movedTo, home)} instead, because of ${key} in ${source}.`
    : `Auto memory is switched ${state} by ${key} in ${source}.`;
  return usedFrom ? `${verdict} Sessions that start in ${shortPath(usedFrom, home)} still use this store.` : verdict;
}
