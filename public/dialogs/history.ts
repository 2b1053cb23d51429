import type { Operation } from '../../lib/core/api.js';
import { count } from '../../lib/core/text/words.js';
import { api } from '../api.js';
import type { Context } from '../context.js';
import { button, classes, h } from '../dom.js';
import { emptyState } from '../widgets/marks.js';
import { paged } from '../widgets/paged.js';
import { toastError } from '../widgets/toast.js';
import { ago } from '../wording.js';
import { openChange } from './change.js';
import { openForm } from './modal.js';

export function openHistory(context: Context): void {
  api.log(context.store.id).then(({ operations }) => show(context, operations), toastError);
}

function show(context: Context, operations: readonly Operation[]): void {
  const row = ({ id, label, time, changes, undone, reverts }: Operation): HTMLElement => {
    const undo = (): void => {
      dialog.close();
      openChange(context, { kind: 'undo', id });
    };
    const files = changes.length > 2 ? count(changes.length, 'file') : changes.map((change) => change.path).join(', ');
    return h(
      'div',
      { class: classes('operation', undone && 'undone') },
      h(
        'div',
        null,
        h('div', { class: 'label' }, label),
        h('small', { class: 'muted', title: `${id}, ${time}` }, `${ago(time)} · ${files}`),
      ),
      undone ? h('span', { class: 'tag' }, 'undone') : button(reverts ? 'Redo…' : 'Undo…', undo),
    );
  };
  const body =
    operations.length > 0
      ? [
          h('p', { class: 'muted' }, 'Undo in any order. Whatever has been written since is kept.'),
          paged(operations, 50, row),
        ]
      : emptyState(
          'Nothing to undo',
          h('p', null, 'Each change that you make to this store will be listed here, with its own undo.'),
        );
  const dialog = openForm(`Changes to ${context.store.name}`, body, null);
}
