import { type Tally, tallyOf } from '../../lib/core/rules/finding.js';
import { shortPath, sweepTime } from '../../lib/core/text/phrases.js';
import { count } from '../../lib/core/text/words.js';
import type { Context } from '../context.js';
import { openChange } from '../dialogs/change.js';
import { openHistory } from '../dialogs/history.js';
import { forgetPath, openRememberPath } from '../dialogs/remember-path.js';
import { button, type Child, classes, h } from '../dom.js';
import { segmentHref, storeHref, TABS, type Tab } from '../route.js';
import { badge } from '../widgets/marks.js';
import { KIND } from '../wording.js';

const TAB_NAMES: Readonly<Record<Tab, string>> = { cleanup: 'Cleanup', memory: 'Memory', environment: 'Environment' };

export function storeHeader(context: Context): Child {
  const { store, app, route } = context;
  const { project } = store;
  const isExpiring = store.findings.some((finding) => finding.rule === 'path-expiring');
  const tag = (text: string, tone?: string | false): HTMLElement =>
    h('a', { class: classes('tag', tone), href: segmentHref(store.id, 'project') }, text);
  const badges: Record<Tab, Child> = {
    cleanup: counts(tallyOf(store.findings)),
    memory: badge(store.memoryCount),
    environment: counts(store.environment),
  };
  const place = shortPath(store.path ?? store.dir, app.home);
  return [
    h(
      'div',
      { class: 'title' },
      h('h1', null, store.name),
      h('span', { class: 'path muted', title: place }, place),
      store.kind.startsWith('agent-') && tag(KIND[store.kind]),
      store.kind === 'project' && !store.path && tag('path not confirmed'),
      project.otherFolders.length > 0 && tag(`+ ${count(project.otherFolders.length, 'folder')}`),
      project.pathSource === 'transcripts' &&
        project.daysLeft !== null &&
        tag(`last transcript swept ${sweepTime(project.daysLeft)}`, isExpiring && 'warning'),
      project.inGit && tag('checked into git'),
    ),
    h(
      'div',
      { class: 'actions' },
      button(['Undo', store.undoCount > 0 && badge(store.undoCount)], () => openHistory(context), {
        'data-key': 'undo',
      }),
      menu(context),
    ),
    h(
      'nav',
      { class: 'tabs', 'aria-label': 'Views of this store' },
      TABS.map((tab) =>
        h(
          'a',
          { href: storeHref(store.id, tab), 'aria-current': tab === route.tab, 'data-key': tab },
          TAB_NAMES[tab],
          badges[tab],
        ),
      ),
    ),
  ];
}

function counts({ errors, warnings }: Tally): Child {
  return [errors > 0 && badge(errors, 'error'), warnings > 0 && badge(warnings, 'warning')];
}

function menu(context: Context): Child {
  const { store, app } = context;
  const item = (label: string, run: () => void, disabled: boolean, tone?: string): HTMLElement =>
    button(label, run, {
      class: classes('quiet', tone),
      disabled,
      popovertarget: 'store-menu',
      popovertargetaction: 'hide',
    });
  const isEmpty = store.memoryCount === 0 && (store.indexState === 'absent' || store.indexState === 'generated');
  return [
    h('button', { type: 'button', popovertarget: 'store-menu', 'aria-label': 'More actions', 'data-key': 'menu' }, '⋯'),
    h(
      'div',
      { id: 'store-menu', class: 'menu', popover: true },
      store.project.canRemember && item('Remember path…', () => openRememberPath(context), app.readOnly),
      store.project.pathSource === 'remembered' && item('Forget path', () => forgetPath(context), app.readOnly),
      item('Delete all memory…', () => openChange(context, { kind: 'delete-all' }), isEmpty, 'error'),
    ),
  ];
}
