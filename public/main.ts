import type { StoreDetail, StoreList } from '../lib/core/api.js';
import { messageOf } from '../lib/core/errors.js';
import { adoptToken, api } from './api.js';
import { pathCheckIsOn, type View } from './context.js';
import { button, type Child, fill, h } from './dom.js';
import { listenForKeys } from './keys.js';
import { currentRoute, storeHref } from './route.js';
import { applyTheme } from './theme.js';
import { globalPage } from './views/global-page.js';
import { overviewView } from './views/overview.js';
import { sidebar } from './views/sidebar.js';
import { storePage } from './views/store-page.js';
import { emptyState } from './widgets/marks.js';
import { toastArea, toastError } from './widgets/toast.js';

const nav = h('nav', { class: 'sidebar', 'aria-label': 'Stores' });
const main = h('main');
const plainPage = h('div', { class: 'page' });
const navToggle = button('☰', () => nav.classList.toggle('shown'), {
  class: 'nav-toggle',
  'aria-label': 'Show or hide the stores',
});

const global = globalPage();
const overview = overviewView();

let list: StoreList | null = null;
let open: { store: StoreDetail; view: View } | null = null;
let drawn = '';
let turn = 0;

function showPlain(...content: Child[]): void {
  if (!plainPage.isConnected) fill(main, plainPage);
  fill(plainPage, content);
}

function draw(): void {
  if (!list) return;
  const route = currentRoute();
  const store = open?.store.id === route.store ? open.store : null;
  const summary = list.stores.find(({ id }) => id === route.store);
  // A refresh that brings nothing new must not disturb the page.
  // Segments fetch for themselves, so they hear of every refresh and make that choice on their own.
  const state = JSON.stringify([
    list,
    store,
    route,
    (route.store === null || route.segment !== null || route.tab === 'environment') && turn,
  ]);
  if (state === drawn) return;
  drawn = state;
  document.title = summary ? `${summary.name} · Claude memory` : 'Claude memory';
  fill(nav, sidebar(list, route));

  if (route.isGlobal) {
    if (!global.element.isConnected) fill(main, global.element);
    global.update({ app: list.app, store: null, route, refresh });
  } else if (route.store === null) {
    if (!overview.element.isConnected) fill(main, overview.element);
    overview.update({ list, route, refresh });
  } else if (!summary)
    showPlain(
      emptyState(
        'No such store',
        h('p', null, 'It may have been moved or removed. ', h('a', { href: '#/' }, 'See all stores')),
      ),
    );
  else if (!open || !store) showPlain(h('p', { class: 'loading' }, `Reading ${summary.name}…`));
  else {
    if (!open.view.element.isConnected) fill(main, open.view.element);
    open.view.update({ app: list.app, store, route, refresh });
  }
}

async function refresh(): Promise<void> {
  const mine = ++turn;
  const { store: id } = currentRoute();
  try {
    const fresh = await api.stores();
    const store =
      id !== null && fresh.stores.some((known) => known.id === id) ? await api.store(id, pathCheckIsOn(id)) : null;
    if (mine !== turn) return;
    const [only, ...others] = fresh.stores;
    if (!list && location.hash === '' && only && others.length === 0) location.replace(storeHref(only.id, 'cleanup'));
    list = fresh;
    open = store && { store, view: open?.store.id === store.id ? open.view : storePage() };
    draw();
  } catch (error) {
    if (mine !== turn) return;
    if (open?.view.element.isConnected) return toastError(error);
    drawn = '';
    showPlain(emptyState('Memory could not be read', h('p', null, messageOf(error)), button('Try again', refresh)));
  }
}

adoptToken();
applyTheme();
document.body.append(nav, navToggle, main, toastArea);
showPlain(h('p', { class: 'loading' }, 'Reading memory…'));
void refresh();

addEventListener('hashchange', () => {
  nav.classList.remove('shown');
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  draw();
  if (currentRoute().store !== (open?.store.id ?? null)) void refresh();
});
// Claude writes while the user is in another window.
addEventListener('focus', () => void refresh());
listenForKeys(() => {
  const shown = open?.view.element.isConnected ? open : null;
  const context = list && shown && { app: list.app, store: shown.store, route: currentRoute(), refresh };
  return { list, context, view: shown?.view ?? null };
});
