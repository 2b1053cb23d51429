import { fix, type Rule } from './rule.js';

export const orphan: Rule = {
  id: 'orphan',
  severity: 'warning',
  title: 'Orphans',
  why: 'Neither the index nor a hub points to these, so Claude has no reason to open them.',
  fixAll: { 'add-pointers': 'Add all pointers' },
  *check(store) {
    // An index that cannot be read may well list them.
    if (store.index?.problem) return;
    for (const { file, description } of store.notes.values()) {
      if (store.reach.get(file) !== 'orphan') continue;
      const fixes = [
        fix('Add pointer', { kind: 'add-pointers', items: [{ file }] }),
        fix('Delete', { kind: 'delete', items: [file] }),
      ];
      const what = store.listings.has(file) ? 'Nothing points to this hub' : 'Nothing points to it';
      yield {
        file,
        message: description ? `${what}: “${description}”` : `${what}.`,
        subject: description ?? '',
        fixes,
      };
    }
  },
};
