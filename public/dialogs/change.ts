import type { Applied, Preview } from '../../lib/core/api.js';
import { messageOf } from '../../lib/core/errors.js';
import type { ChangeRequest } from '../../lib/core/plans/request.js';
import { ApiError, api } from '../api.js';
import type { Context } from '../context.js';
import { fill, h } from '../dom.js';
import { notice } from '../widgets/marks.js';
import { toast, toastError } from '../widgets/toast.js';
import { type ChangeForm, formFor } from './forms.js';
import { openForm } from './modal.js';
import { drawPreview } from './preview.js';
import { openPurge } from './purge.js';

const TYPING_PAUSE_MS = 120;

/** Every change goes through here: the form, a live preview, and then exactly that preview applied. */
export function openChange(context: Context, request: ChangeRequest): void {
  formFor(context.store, request).then((form) => show(context, form, request), toastError);
}

function show(context: Context, form: ChangeForm, request: ChangeRequest): void {
  const isDeletion = request.kind.startsWith('delete');
  const { store, app } = context;
  const refusal = h('div', { role: 'alert' });
  const result = h('div', { class: 'preview' }, h('p', { class: 'muted' }, 'Working out the change…'));
  const submit = h('button', { type: 'submit', class: isDeletion ? 'danger' : 'primary', disabled: true }, form.verb);
  const readOnly =
    app.readOnly && notice('advice', 'This was started with --read-only, so changes can be previewed but not applied.');
  let preview: Preview | null = null;
  let turn = 0;

  async function update(delay: number): Promise<void> {
    const mine = ++turn;
    const wanted = form.read();
    preview = null;
    submit.disabled = true;
    if (typeof wanted === 'string') return fill(result, h('p', { class: 'muted' }, wanted));
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (mine !== turn) return;
    try {
      const fresh = await api.preview(store.id, wanted);
      if (mine !== turn) return;
      preview = fresh;
      form.onPreview?.(fresh);
      fill(result, drawPreview(fresh));
      submit.disabled = app.readOnly;
      // With no field in use, Enter applies. After a refusal it must not, until the new preview has been read.
      if (!fields.contains(document.activeElement) && !refusal.hasChildNodes()) submit.focus();
    } catch (error) {
      if (mine !== turn) return;
      const isGone = error instanceof ApiError && error.code === 'stale';
      fill(refusal);
      fill(result, notice('error', messageOf(error), isGone && ' Close this to see the store as it is now.'));
      void context.refresh();
    }
  }

  async function apply(): Promise<void> {
    if (!preview || submit.disabled) return;
    submit.disabled = true;
    try {
      const applied = await api.apply(store.id, preview.plan);
      await context.refresh();
      dialog.close();
      announce(context, applied, request);
    } catch (error) {
      fill(refusal, notice('error', messageOf(error)));
      refusal.scrollIntoView();
      await update(0);
    }
  }

  const fields = h('div', { class: 'fields', oninput: () => void update(TYPING_PAUSE_MS) }, form.fields);
  const dialog = openForm(
    form.title,
    [refusal, readOnly, form.fields ? fields : null, result],
    submit,
    () => void apply(),
  );
  void update(0);
}

function announce(context: Context, { id, label }: Applied, { kind }: ChangeRequest): void {
  const { store, refresh } = context;
  const undo = async (): Promise<void> => {
    const { plan } = await api.preview(store.id, { kind: 'undo', id });
    const applied = await api.apply(store.id, plan);
    await refresh();
    toast(applied.label);
  };
  toast(label, { label: kind === 'undo' ? 'Take that back' : 'Undo', run: undo });
  if (kind === 'redact-secrets') openPurge(context, { scope: 'secrets', id });
}
