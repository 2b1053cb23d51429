import type { Applied, Preview } from '../../lib/core/api.js';
import type { GlobalPreview, GlobalRequest } from '../../lib/core/environment/cost.js';
import { messageOf } from '../../lib/core/errors.js';
import type { ChangeRequest } from '../../lib/core/plans/request.js';
import { ApiError, api, call } from '../api.js';
import type { Context } from '../context.js';
import { type Child, fill, h } from '../dom.js';
import { notice } from '../widgets/marks.js';
import { toast, toastError } from '../widgets/toast.js';
import { formFor } from './forms.js';
import { openForm } from './modal.js';
import { drawGlobalPreview, drawPreview } from './preview.js';
import { openPurge } from './purge.js';

const TYPING_PAUSE_MS = 120;

export type GlobalContext = Pick<Context, 'app' | 'refresh'>;

interface Form<Request, Shown> {
  readonly title: string;
  readonly verb: string;
  readonly fields?: Child;
  /** A string says what is still missing. */
  read(): Request | string;
  onPreview?(preview: Shown): void;
}

/** Where changes are previewed and applied: a store, or Global. */
interface Subject<Request, Shown> extends GlobalContext {
  preview(request: Request | { kind: 'undo'; id: string }): Promise<Shown>;
  apply(plan: string): Promise<Applied>;
  draw(preview: Shown): Child;
  onApplied?(applied: Applied): void;
}

export function openChange(context: Context, request: ChangeRequest): void {
  const { store, app, refresh } = context;
  const subject: Subject<ChangeRequest, Preview> = {
    app,
    refresh,
    preview: (wanted) => api.preview(store.id, wanted),
    apply: (plan) => api.apply(store.id, plan),
    draw: (preview) => drawPreview(preview, store.name),
    onApplied: ({ id }) => request.kind === 'redact-secrets' && openPurge(context, { scope: 'secrets', id }),
  };
  formFor(store, request).then((form) => openPreviewed(subject, form, request.kind), toastError);
}

export function openGlobalChange(
  { app, refresh }: GlobalContext,
  kind: GlobalRequest['kind'],
  form: Form<GlobalRequest, GlobalPreview>,
): void {
  const subject: Subject<GlobalRequest, GlobalPreview> = {
    app,
    refresh,
    preview: (wanted) => call('global/preview', wanted),
    apply: (plan) => call('global/apply', { plan }),
    draw: drawGlobalPreview,
  };
  openPreviewed(subject, form, kind);
}

/** Every change goes through here: the form, a live preview, and then exactly that preview applied. */
export function openPreviewed<Request extends object, Shown extends { readonly plan: string }>(
  subject: Subject<Request, Shown>,
  form: Form<Request, Shown>,
  kind: string,
): void {
  const isDeletion = kind.startsWith('delete');
  const { app } = subject;
  const refusal = h('div', { role: 'alert' });
  const result = h('div', { class: 'preview' }, h('p', { class: 'muted' }, 'Working out the change…'));
  const submit = h('button', { type: 'submit', class: isDeletion ? 'danger' : 'primary', disabled: true }, form.verb);
  const readOnly =
    app.readOnly && notice('advice', 'This was started with --read-only, so changes can be previewed but not applied.');
  let preview: Shown | null = null;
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
      const fresh = await subject.preview(wanted);
      if (mine !== turn) return;
      preview = fresh;
      form.onPreview?.(fresh);
      fill(result, subject.draw(fresh));
      submit.disabled = app.readOnly;
      // With no field in use, Enter applies. After a refusal it must not, until the new preview has been read.
      if (!fields.contains(document.activeElement) && !refusal.hasChildNodes()) submit.focus();
    } catch (error) {
      if (mine !== turn) return;
      const isGone = error instanceof ApiError && error.code === 'stale';
      fill(refusal);
      fill(result, notice('error', messageOf(error), isGone && ' Close this to see the store as it is now.'));
      void subject.refresh();
    }
  }

  async function apply(): Promise<void> {
    if (!preview || submit.disabled) return;
    submit.disabled = true;
    try {
      const applied = await subject.apply(preview.plan);
      await subject.refresh();
      dialog.close();
      announce(applied);
      subject.onApplied?.(applied);
    } catch (error) {
      fill(refusal, notice('error', messageOf(error)));
      refusal.scrollIntoView();
      await update(0);
    }
  }

  function announce({ id, label }: Applied): void {
    const undo = async (): Promise<void> => {
      const { plan } = await subject.preview({ kind: 'undo', id });
      const applied = await subject.apply(plan);
      await subject.refresh();
      toast(applied.label);
    };
    toast(label, { label: kind === 'undo' ? 'Take that back' : 'Undo', run: undo });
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
