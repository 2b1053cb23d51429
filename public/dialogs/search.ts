import type { SearchPage, SearchResult } from '../../lib/core/api.js';
import { messageOf } from '../../lib/core/errors.js';
import { markRanges } from '../../lib/core/text/lines.js';
import { count } from '../../lib/core/text/words.js';
import { api } from '../api.js';
import { fill, h } from '../dom.js';
import { fileHref } from '../route.js';
import { openModal } from './modal.js';

const TYPING_PAUSE_MS = 80;
const HINT = 'Searches names, descriptions, hooks and text in every store. Words can be in any order.';
const NOTHING: SearchPage = { results: [], total: 0, next: null };

let lastQuery = '';

export function openSearch(): void {
  let page = NOTHING;
  let active = 0;
  let turn = 0;
  let pending: Promise<void> = Promise.resolve();
  const status = h('div', { class: 'status muted', role: 'status' });
  const list = h('div', {
    id: 'results',
    class: 'results',
    role: 'listbox',
    'aria-label': 'Results',
    onscroll: loadMoreAtEnd,
  });
  const input = h('input', {
    ...{
      value: lastQuery,
      placeholder: 'Search all memory',
      autocomplete: 'off',
      spellcheck: 'false',
      oninput: search,
      onkeydown,
    },
    ...{ role: 'combobox', 'aria-label': 'Search all memory', 'aria-controls': 'results', 'aria-expanded': true },
  });
  const dialog = openModal(
    { class: 'search', 'aria-label': 'Search', onclick: (event) => event.target === dialog && dialog.close() },
    input,
    list,
    status,
  );
  input.select();
  search();

  function search(): void {
    lastQuery = input.value;
    pending = load(0, TYPING_PAUSE_MS);
  }

  async function load(offset: number, delay: number): Promise<void> {
    const mine = ++turn;
    const query = input.value.trim();
    page = { ...page, next: null };
    await new Promise((resolve) => setTimeout(resolve, query ? delay : 0));
    if (mine !== turn) return;
    try {
      const fresh = query ? await api.search(query, offset) : NOTHING;
      if (mine !== turn) return;
      page = { ...fresh, results: [...page.results.slice(0, offset), ...fresh.results] };
      fill(list, page.results.map(drawResult));
      fill(
        status,
        !query
          ? HINT
          : page.total > 0
            ? `${count(page.total, 'result')} · ↑ ↓ to choose, Enter to open`
            : `No memory holds every word of “${query}”.`,
      );
      activate(offset === 0 ? 0 : active, offset === 0);
    } catch (error) {
      fill(status, messageOf(error));
    }
  }

  function loadMoreAtEnd(): void {
    if (page.next !== null && list.scrollTop + 2 * list.clientHeight > list.scrollHeight) pending = load(page.next, 0);
  }

  function drawResult(result: SearchResult, i: number): HTMLElement {
    return h(
      'div',
      { id: `result-${i}`, class: 'result', role: 'option', 'aria-selected': false, onclick: () => open(result) },
      h(
        'div',
        { class: 'where' },
        h('span', { class: 'path' }, result.file),
        h('span', { class: 'tag' }, result.storeName),
      ),
      h(
        'div',
        { class: 'muted' },
        markRanges(result.snippet, result.highlights, (part) => h('mark', null, part)),
      ),
    );
  }

  function activate(index: number, scroll: boolean): void {
    list.children[active]?.setAttribute('aria-selected', 'false');
    active = Math.max(0, Math.min(index, page.results.length - 1));
    const option = list.children[active];
    option?.setAttribute('aria-selected', 'true');
    input.setAttribute('aria-activedescendant', option?.id ?? '');
    if (scroll) option?.scrollIntoView({ block: 'nearest' });
  }

  function open(result: SearchResult | undefined): void {
    if (!result) return;
    dialog.close();
    location.assign(fileHref(result.store, result.file));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.isComposing || !['ArrowDown', 'ArrowUp', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    // Enter may come before the results for what was just typed.
    if (event.key === 'Enter') void pending.then(() => open(page.results[active]));
    else activate(active + (event.key === 'ArrowDown' ? 1 : -1), true);
  }
}
