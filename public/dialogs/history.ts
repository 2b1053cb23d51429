import type { Log, Operation } from '../../lib/core/api.js';
import { count, formatBytes } from '../../lib/core/text/words.js';
import { api } from '../api.js';
import type { Context } from '../context.js';
import { button, classes, h } from '../dom.js';
import { emptyState, notice } from '../widgets/marks.js';
import { paged } from '../widgets/paged.js';
import { toastError } from '../widgets/toast.js';
import { ago } from '../wording.js';
import { openChange } from './change.js';
import { openForm } from './modal.js';
import { openPurge } from './purge.js';

export function openHistory(context: Context): void {
  api.log(context.store.id).then((log) => show(context, log), toastError);
}

function show(context: Context, { operations, trashBytes, problems }: Log): void {
  const leaveFor = (next: () => void) => (): void => {
    dialog.close();
    next();
  };
  const row = ({ id, label, time, changes, undone, reverts, bytes, inherited }: Operation): HTMLElement => {
    const files = changes.length > 2 ? count(changes.length, 'file') : changes.map((change) => change.path).join(', ');
    const details = [ago(time), files, formatBytes(bytes), ...(inherited ? ['made by the earlier tool'] : [])].join(
      ' · ',
    );
    return h(
      'div',
      { class: classes('operation', undone && 'undone') },
      h(
        'div',
        null,
        h('div', { class: 'label' }, label),
        h('small', { class: 'muted', title: `${id}, ${time}` }, details),
      ),
      h(
        'span',
        { class: 'actions' },
        button(
          'Purge…',
          leaveFor(() => openPurge(context, { scope: 'operation', id })),
          { class: 'quiet' },
        ),
        undone
          ? h('span', { class: 'tag' }, 'undone')
          : button(
              reverts ? 'Redo…' : 'Undo…',
              leaveFor(() => openChange(context, { kind: 'undo', id })),
            ),
      ),
    );
  };
  const body = [
    problems.map((problem) => notice('warning', `Not listed: ${problem}`)),
    operations.length > 0
      ? [
          h('p', { class: 'muted' }, 'Undo in any order. Whatever has been written since is kept.'),
          paged(operations, 50, row),
        ]
      : emptyState(
          'Nothing to undo',
          h('p', null, 'Each change that you make to this store will be listed here, with its own undo.'),
        ),
    trashBytes > 0 &&
      h(
        'div',
        { class: 'operation' },
        h('span', { class: 'muted' }, `The trash holds ${formatBytes(trashBytes)}. Nothing in it expires.`),
        button(
          'Empty the trash…',
          leaveFor(() => openPurge(context, { scope: 'all' })),
        ),
      ),
  ];
  const dialog = openForm(`Changes to ${context.store.name}`, body, null);
}
