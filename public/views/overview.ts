import type { StoreBrief, StoreList } from '../../lib/core/api.js';
import { compareText } from '../../lib/core/collections.js';
import { fullness, percentFull } from '../../lib/core/memory/meter-text.js';
import { shortPath } from '../../lib/core/text/phrases.js';
import { count, countMemories, formatNumber } from '../../lib/core/text/words.js';
import type { View } from '../context.js';
import { type Child, fill, h } from '../dom.js';
import { type Route, storeHref } from '../route.js';
import { emptyState, severityMark } from '../widgets/marks.js';
import { meterBar } from '../widgets/meter.js';
import { lessonsSection } from './lessons.js';

export interface OverviewContext {
  readonly list: StoreList;
  readonly route: Route;
  refresh(): Promise<void>;
}

export function overviewView(): View<OverviewContext> {
  const element = h('div', { class: 'page' });
  return { element, update: ({ list, refresh }) => fill(element, overview(list, refresh)) };
}

function overview(list: StoreList, refresh: () => Promise<void>): Child {
  const { stores, app } = list;
  if (stores.length === 0) return noStores(app);
  const worstFirst = stores.toSorted(
    (a, b) => compareText(a.severity ?? 'z', b.severity ?? 'z') || fullness(b.meter) - fullness(a.meter),
  );
  const memories = stores.reduce((sum, store) => sum + store.memoryCount, 0);
  const troubled = stores.filter((store) => store.severity).length;
  const verdict =
    troubled > 0
      ? `${formatNumber(troubled)} ${troubled === 1 ? 'needs' : 'need'} attention.`
      : 'Nothing needs fixing.';
  const row = (store: StoreBrief): HTMLElement =>
    h(
      'tr',
      null,
      h(
        'th',
        { scope: 'row' },
        h(
          'a',
          { href: storeHref(store.id, 'cleanup'), 'data-key': store.id },
          severityMark(store.severity),
          h('strong', null, store.name),
          h('span', { class: 'path muted' }, shortPath(store.path ?? store.dir, app.home)),
        ),
      ),
      h('td', null, h('div', { class: 'fullness' }, meterBar(store.meter), percentFull(store.meter))),
      h('td', { class: 'number' }, formatNumber(store.memoryCount)),
      h('td', { class: 'number' }, formatNumber(store.meter.tokens)),
    );
  const headings = ['Store', 'Index', 'Memories', 'Tokens (est.)'];
  return [
    h('h1', null, 'Overview'),
    h('p', { class: 'lead' }, `${countMemories(memories)} in ${count(stores.length, 'store')}. ${verdict}`),
    h(
      'div',
      { class: 'card' },
      h(
        'table',
        { class: 'stores' },
        h(
          'thead',
          null,
          h(
            'tr',
            null,
            headings.map((heading, i) => h('th', { scope: 'col', class: i > 2 && 'number' }, heading)),
          ),
        ),
        h('tbody', null, worstFirst.map(row)),
      ),
    ),
    lessonsSection(list, refresh),
  ];
}

function noStores(app: StoreList['app']): HTMLElement {
  const code = (text: string): HTMLElement => h('code', null, text);
  return emptyState(
    'No memory here yet',
    h('p', null, 'There is no memory store in ', code(shortPath(app.searched, app.home)), '.'),
    h(
      'ul',
      null,
      h('li', null, 'Start Claude Code in a project and ask it to remember something, then come back to this page.'),
      h(
        'li',
        null,
        'If your memory is elsewhere, start with ',
        code('--root DIR'),
        ', or set ',
        code('CLAUDE_CONFIG_DIR'),
        ' as you do for Claude Code.',
      ),
      h('li', null, 'To look around with sample memory, start with ', code('--demo'), '.'),
    ),
  );
}
