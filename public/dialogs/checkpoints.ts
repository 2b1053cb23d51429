import type { Preview } from '../../lib/core/api.js';
import type { ChangeList } from '../../lib/core/checkpoints/api.js';
import { shortPath } from '../../lib/core/text/phrases.js';
import { count } from '../../lib/core/text/words.js';
import { api, call, storePath } from '../api.js';
import type { Context } from '../context.js';
import { type Child, h } from '../dom.js';
import { notice } from '../widgets/marks.js';
import { toast, toastError } from '../widgets/toast.js';
import { openPreviewed } from './change.js';
import { openForm } from './modal.js';
import { drawPreview } from './preview.js';

/** With no `files`, every change. */
export function openRevert({ store, app, refresh }: Context, title: string, verb: string, files?: string[]): void {
  openPreviewed<{ files?: string[] }, Preview>(
    {
      app,
      refresh,
      preview: (request) =>
        'kind' in request ? api.preview(store.id, request) : call(`${storePath(store.id)}/preview-revert`, request),
      apply: (plan) => api.apply(store.id, plan),
      draw: drawPreview,
    },
    { title, verb, read: () => ({ files }) },
    'revert',
  );
}

export function openForget({ store, app, refresh }: Context, list: ChangeList): void {
  const isOnlyCopy = list.state === 'present' && list.folderGone;
  const body = [
    h(
      'p',
      null,
      'This erases ',
      h('code', null, shortPath(list.file, app.home)),
      '. It holds the text of the notes as they were reviewed, including any secret that has been redacted since.',
    ),
    notice(
      isOnlyCopy ? 'error' : 'warning',
      h('strong', null, 'This cannot be undone. '),
      isOnlyCopy
        ? 'The store’s folder is gone, so this is the last copy of its memories.'
        : 'No memory is touched, but changes made so far can no longer be shown or reverted.',
    ),
  ];
  confirm('Forget the checkpoint', body, 'Forget for good', 'danger', async () => {
    await call(`${storePath(store.id)}/forget-checkpoint`, {});
    if (isOnlyCopy) location.hash = '#/';
    await refresh();
    toast('The checkpoint is erased.');
  });
}

/** Accepting a deletion gives up the copy, which is worth a question when the list is marked in one go. */
export function confirmMarking(deleted: number, mark: () => Promise<void>): void {
  const loss = `The checkpoint will no longer hold ${count(deleted, 'deleted file')}, so nothing here can bring ${deleted === 1 ? 'it' : 'them'} back.`;
  confirm('Mark all reviewed', notice('warning', loss), 'Mark reviewed', 'primary', mark);
}

function confirm(title: string, body: Child, verb: string, tone: string, act: () => Promise<void>): void {
  const submit = h('button', { type: 'submit', class: tone }, verb);
  const dialog = openForm(title, body, submit, () => {
    submit.disabled = true;
    act()
      .catch(toastError)
      .finally(() => dialog.close());
  });
}
