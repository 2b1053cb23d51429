import type {
  Applied,
  FileView,
  Log,
  Preview,
  PurgePreview,
  PurgeRequest,
  SearchPage,
  StoreDetail,
  StoreList,
} from '../lib/core/api.js';
import type { ChangeRequest } from '../lib/core/plans/request.js';
import { preference, setPreference } from './preferences.js';

export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Takes the token out of the address bar. A cookie would not do: cookies are shared between ports. */
export function adoptToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (token === null) return;
  setPreference('token', token);
  history.replaceState(null, '', `/${location.hash}`);
}

export async function call<T>(path: string, body?: object): Promise<T> {
  const token = preference('token');
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await fetch(`/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError('offline', 'The server is not answering. Start claude-memory-admin again, then retry.');
  });
  const json: unknown = await response.json();
  if (response.ok) return json as T;
  const { error } = json as { error: { code: string; message: string } };
  throw new ApiError(error.code, error.message);
}

export const storePath = (id: string): string => `stores/${encodeURIComponent(id)}`;

export const api = {
  stores: (): Promise<StoreList> => call('stores'),
  store: (id: string, paths: boolean): Promise<StoreDetail> =>
    call(storePath(id) + (paths ? '?advice=1&paths=1' : '?advice=1')),
  file: (id: string, path: string): Promise<FileView> => call(`${storePath(id)}/file?${new URLSearchParams({ path })}`),
  log: (id: string): Promise<Log> => call(`${storePath(id)}/log`),
  search: (q: string, offset: number): Promise<SearchPage> =>
    call(`search?${new URLSearchParams({ q, offset: String(offset) })}`),
  preview: (id: string, request: ChangeRequest): Promise<Preview> => call(`${storePath(id)}/preview`, request),
  previewPurge: (id: string, request: PurgeRequest): Promise<PurgePreview> =>
    call(`${storePath(id)}/preview-purge`, request),
  apply: (id: string, plan: string): Promise<Applied> => call(`${storePath(id)}/apply`, { plan }),
  dismiss: (id: string, keys: readonly string[], dismissed: boolean): Promise<object> =>
    call(`${storePath(id)}/dismiss`, { keys, dismissed }),
  rememberPath: (id: string, path: string | null): Promise<object> => call(`${storePath(id)}/path`, { path }),
};
