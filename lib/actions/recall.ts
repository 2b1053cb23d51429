import type { OpenStore } from './workspace.js';

export async function recentlyRead(_opened: OpenStore): Promise<ReadonlySet<string>> {
  return new Set();
}
