export const TABS = ['cleanup', 'memory', 'environment'] as const;
export type Tab = (typeof TABS)[number];

/** `#/store/<id>/<tab>[/<segment>]?…` or `#/global[/<segment>]?…`. With neither, the overview. */
export interface Route {
  readonly store: string | null;
  readonly isGlobal: boolean;
  readonly tab: Tab;
  readonly segment: string | null;
  /** What a segment keeps in the address. */
  readonly parameters: Readonly<Record<string, string>>;
  readonly file: string | null;
  readonly line: number | null;
}

export function currentRoute(): Route {
  const pattern = /^#\/(?:store\/([^/?]+)(?:\/(\w+))?|(global))(?:\/(\w+))?(?:\?(.*))?$/;
  const [, id, tab, global, segment, query] = pattern.exec(location.hash) ?? [];
  const parameters = new URLSearchParams(query);
  return {
    store: id ? new URLSearchParams(`id=${id}`).get('id') : null,
    isGlobal: global !== undefined,
    tab: TABS.find((known) => known === tab) ?? 'cleanup',
    segment: segment ?? null,
    parameters: segment ? Object.fromEntries(parameters) : {},
    file: parameters.get('file'),
    line: Number(parameters.get('line')) || null,
  };
}

/** With no store, a segment of Global. Empty parameters are left out. */
export function segmentHref(
  store: string | null,
  segment: string,
  parameters: Readonly<Record<string, string | null | undefined>> = {},
): string {
  const query = queryOf(parameters);
  return `${store === null ? '#/global' : storeHref(store, 'environment')}/${segment}${query}`;
}

export function queryOf(parameters: Readonly<Record<string, string | null | undefined>>): string {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return query.size > 0 ? `?${query}` : '';
}

export function storeHref(store: string, tab: Tab): string {
  return `#/store/${encodeURIComponent(store)}/${tab}`;
}

export function memoryHref(store: string, part: string | null, parameters: Parameters<typeof queryOf>[0] = {}): string {
  return `${storeHref(store, 'memory')}${part ? `/${part}` : ''}${queryOf(parameters)}`;
}

export function fileHref(store: string, file: string, line?: number): string {
  return `${storeHref(store, 'memory')}?${new URLSearchParams({ file, ...(line && { line: String(line) }) })}`;
}

const LIST_DEFAULTS: Readonly<Record<string, string>> = { type: '', reach: '', order: 'index' };

/** The memory list's filters and order, where the address names any. */
export function listChoices(): Record<string, string> {
  const parameters = new URLSearchParams(location.hash.split('?')[1]);
  return Object.fromEntries([...parameters].filter(([name]) => Object.hasOwn(LIST_DEFAULTS, name)));
}

/** Puts them in the address without adding a step for Back. */
export function showListChoices(choices: Readonly<Record<string, string>>): void {
  const [path, query] = location.hash.split('?');
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(choices)) {
    if (value === LIST_DEFAULTS[name]) parameters.delete(name);
    else parameters.set(name, value);
  }
  history.replaceState(null, '', parameters.size > 0 ? `${path}?${parameters}` : path);
}
