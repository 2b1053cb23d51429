export const TABS = ['cleanup', 'memory', 'environment'] as const;
export type Tab = (typeof TABS)[number];

/** `#/store/<id>/<tab>?file=…&line=…`. With no store, the overview. */
export interface Route {
  readonly store: string | null;
  readonly tab: Tab;
  readonly file: string | null;
  readonly line: number | null;
}

export function currentRoute(): Route {
  const [, id, tab, query] = /^#\/store\/([^/?]+)(?:\/(\w+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  const parameters = new URLSearchParams(query);
  return {
    store: id ? new URLSearchParams(`id=${id}`).get('id') : null,
    tab: TABS.find((known) => known === tab) ?? 'cleanup',
    file: parameters.get('file'),
    line: Number(parameters.get('line')) || null,
  };
}

export function storeHref(store: string, tab: Tab): string {
  return `#/store/${encodeURIComponent(store)}/${tab}`;
}

export function fileHref(store: string, file: string, line?: number): string {
  return `${storeHref(store, 'memory')}?${new URLSearchParams({ file, ...(line && { line: String(line) }) })}`;
}
