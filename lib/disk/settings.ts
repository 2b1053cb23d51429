import { join } from 'node:path';
import { parseSettings, type SettingsLayer } from '../core/loading/settings.js';
import { readTextOrNull } from './files.js';
import { configDir, type Host } from './host.js';

/** Gives the settings of a session that starts in `cwd`, strongest first, reading each file once. */
export type SettingsReader = (place?: { readonly cwd: string; readonly root: string }) => SettingsLayer[];

export function settingsReader(host: Host): SettingsReader {
  const layers = new Map<string, SettingsLayer | null>();
  const read = (file: string): SettingsLayer | null => {
    if (!layers.has(file)) {
      const text = readTextOrNull(file);
      layers.set(file, text === null ? null : parseSettings(file, text));
    }
    return layers.get(file) ?? null;
  };
  return (place) => {
    // The shared file is read from the starting folder only; the local one from the repository root too, which wins.
    const project = place
      ? [
          join(place.root, '.claude', 'settings.local.json'),
          join(place.cwd, '.claude', 'settings.local.json'),
          join(place.cwd, '.claude', 'settings.json'),
        ]
      : [];
    const files = [join(host.managedDir, 'managed-settings.json'), ...project, join(configDir(host), 'settings.json')];
    return [...new Set(files)].flatMap((file) => read(file) ?? []);
  };
}
