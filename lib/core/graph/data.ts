import { maskSecrets } from '../memory/secrets.js';
import type { Store } from '../memory/store.js';

/** Nodes are numbered through `files` and then on through `missing`. Titles and types are in the store's own detail. */
export interface GraphData {
  /** The index, if there is one, and then every note. */
  readonly files: readonly string[];
  /** What the dead links ask for. */
  readonly missing: readonly string[];
  /** For each file, the nodes that it links to, once each and never itself. */
  readonly links: readonly (readonly number[])[];
}

export function graphData(store: Store): GraphData {
  const files = [...store.links.keys()];
  const numbers = new Map(files.map((file, i) => [file, i]));
  const missing = new Map<string, number>();
  const links = [...store.links].map(([holder, held]) => {
    const targets = new Set<number>();
    for (const { file, wanted } of held) {
      if (file === null && !missing.has(wanted)) missing.set(wanted, files.length + missing.size);
      const target = file === null ? missing.get(wanted) : numbers.get(file);
      if (target !== undefined && file !== holder) targets.add(target);
    }
    return [...targets];
  });
  return { files, missing: [...missing.keys()].map((wanted) => maskSecrets(wanted)), links };
}
