import { isStorePath } from '../core/memory/paths.js';
import { configDir, type Host, stateDir } from '../disk/host.js';
import type { Area, Journal } from './confine.js';

/** The one journal for files outside stores. Its areas are all that it can write, whatever a request or record says. */
export function globalJournal(host: Host): Journal {
  const user: Area = {
    folder: configDir(host),
    admits: (path) =>
      path === 'settings.json' ||
      (/^(?:agents\/|rules\/[^/]+$)/.test(path) && isStorePath(path, host.platform === 'win32')),
    followsLinksOut: true,
  };
  return { dir: stateDir(host), host, areas: [user] };
}
