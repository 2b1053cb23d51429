import type { Lesson, LessonNote, LessonPage } from '../../lib/core/across/request.js';
import type { StoreList } from '../../lib/core/api.js';
import { messageOf } from '../../lib/core/errors.js';
import { count, formatNumber } from '../../lib/core/text/words.js';
import { call } from '../api.js';
import { openPromote } from '../dialogs/across.js';
import { button, type Child, fill, h } from '../dom.js';
import { fileHref } from '../route.js';
import { notice } from '../widgets/marks.js';
import { paged } from '../widgets/paged.js';

/** Beyond this the comparison takes seconds, so it waits to be asked for. */
const MAX_UNASKED = 3000;
const FIRST_PAGE = 10;
const NEXT_PAGE = 100;

// The Overview is drawn afresh at each change, and this section keeps its content meanwhile.
const body = h('div');
let [isAsked, limit, turn] = [false, FIRST_PAGE, 0];

export function lessonsSection({ stores, app }: StoreList, refresh: () => Promise<void>): Child {
  if (stores.length < 2) return null;
  const refreshAll = async (): Promise<void> => {
    await refresh();
    void load();
  };
  const row = (note: LessonNote, lesson: Lesson): Child => {
    const { store, storeName, file, summary } = note;
    const promote = (): void =>
      openPromote({ app, refresh: refreshAll, store: { id: store, name: storeName } }, file, lesson.notes);
    return h(
      'div',
      { class: 'lesson-note' },
      h('a', { href: fileHref(store, file), title: file }, storeName),
      h('span', { class: 'muted' }, summary),
      button('Promote…', promote, {
        class: 'quiet',
        'aria-label': `Promote ${file} of ${storeName}`,
        'data-key': `${store}/${file}`,
      }),
    );
  };
  const card = (lesson: Lesson): Child =>
    h(
      'div',
      { class: 'lesson' },
      h(
        'h3',
        null,
        lesson.title,
        h(
          'span',
          { class: 'tag' },
          `${lesson.identical ? 'identical' : 'similar'} in ${count(lesson.notes.length, 'store')}`,
        ),
      ),
      paged(lesson.notes, 4, (note) => row(note, lesson)),
    );
  const more = (): void => {
    limit += NEXT_PAGE;
    void load();
  };

  async function load(): Promise<void> {
    const mine = ++turn;
    if (!body.querySelector('.lesson')) fill(body, h('p', { class: 'muted', role: 'status' }, 'Comparing memories…'));
    try {
      const { lessons, total, privateStores } = await call<LessonPage>(`lessons?limit=${limit}`);
      const left = total - lessons.length;
      if (mine !== turn) return;
      fill(
        body,
        total === 0
          ? h('p', { class: 'muted' }, 'No two stores hold the same lesson.')
          : h('div', { class: 'card' }, lessons.map(card)),
        left > 0 &&
          button(`Show ${formatNumber(Math.min(left, NEXT_PAGE))} more of ${formatNumber(left)}`, more, {
            class: 'more',
          }),
        privateStores > 0 && h('p', { class: 'muted' }, `${count(privateStores, 'private store')} left out.`),
      );
    } catch (error) {
      if (mine === turn) fill(body, notice('error', messageOf(error)), button('Try again', load));
    }
  }

  const ask = (): void => {
    isAsked = true;
    void load();
  };
  if (isAsked || stores.reduce((sum, { memoryCount }) => sum + memoryCount, 0) <= MAX_UNASKED) void load();
  else fill(body, button('Compare the stores', ask));
  return h(
    'section',
    { class: 'lessons', 'aria-labelledby': 'lessons-title' },
    h('h2', { id: 'lessons-title' }, 'The same lesson in several projects'),
    h(
      'p',
      { class: 'muted' },
      'What Claude has had to learn more than once may belong in your rules, which every project loads.',
    ),
    body,
  );
}
