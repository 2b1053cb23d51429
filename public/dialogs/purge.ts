import type { PurgePreview, PurgeRequest } from '../../lib/core/api.js';
import { count, formatBytes } from '../../lib/core/text/words.js';
import { api } from '../api.js';
import type { Context } from '../context.js';
import { h } from '../dom.js';
import { notice } from '../widgets/marks.js';
import { paged } from '../widgets/paged.js';
import { toast, toastError } from '../widgets/toast.js';
import { ago } from '../wording.js';
import { openForm } from './modal.js';

const TITLES: Readonly<Record<PurgeRequest['scope'], string>> = {
  all: 'Empty the trash',
  operation: 'Purge this change from the trash',
  secrets: 'Purge the old copies of the secret too?',
};

export function openPurge(context: Context, request: PurgeRequest): void {
  api.previewPurge(context.store.id, request).then((preview) => show(context, request, preview), toastError);
}

function show(
  { store, app, refresh }: Context,
  { scope }: PurgeRequest,
  { plan, operations, others, bytes }: PurgePreview,
): void {
  const body = [
    scope === 'secrets' &&
      h('p', null, 'The secret is out of the memory, but the trash still holds it in these saved copies.'),
    notice(
      'error',
      h('strong', null, 'This cannot be undone. '),
      `It erases ${formatBytes(bytes)} for good, and ${count(operations.length, 'change')} can then never be taken back. No memory is touched.`,
    ),
    paged(operations, 20, ({ label, time }) =>
      h('div', { class: 'operation' }, label, h('span', { class: 'figure' }, ago(time))),
    ),
    paged(others, 20, (name) =>
      h('div', { class: 'operation' }, h('code', null, name), h('span', { class: 'figure' }, 'in no usable record')),
    ),
  ];
  const submit = h('button', { type: 'submit', class: 'danger', disabled: app.readOnly }, 'Purge for good');
  const dialog = openForm(TITLES[scope], body, submit, () => {
    submit.disabled = true;
    api
      .apply(store.id, plan)
      .then(refresh)
      .then(() => toast(`${formatBytes(bytes)} erased from the trash.`), toastError)
      .finally(() => dialog.close());
  });
}
