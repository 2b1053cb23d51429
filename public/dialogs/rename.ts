import type { Applied } from '../../lib/core/api.js';
import type { ChangeRequest } from '../../lib/core/plans/request.js';
import { api } from '../api.js';
import type { Context } from '../context.js';
import { fileHref } from '../route.js';
import { toastError } from '../widgets/toast.js';
import { openPreviewed } from './change.js';
import { formFor } from './forms.js';
import { drawPreview } from './preview.js';

/** The reader follows the note to its new name. */
export function openRename({ store, app, refresh }: Context, file: string): void {
  const subject = {
    app,
    refresh,
    preview: (wanted: ChangeRequest) => api.preview(store.id, wanted),
    apply: (plan: string) => api.apply(store.id, plan),
    draw: drawPreview,
    onApplied({ changes }: Applied): void {
      const created = changes.find(({ action }) => action === 'create');
      if (created) location.replace(fileHref(store.id, created.path));
    },
  };
  formFor(store, { kind: 'rename', file }).then((form) => openPreviewed(subject, form, 'rename'), toastError);
}
