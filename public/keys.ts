import type { StoreList } from '../lib/core/api.js';
import type { Context, View } from './context.js';
import { openSearch } from './dialogs/search.js';
import { isTyping } from './dom.js';
import { toggleTheme } from './theme.js';

/** What is on the screen. `context` and `view` are null outside a store. */
export interface Screen {
  readonly list: StoreList | null;
  readonly context: Context | null;
  readonly view: View | null;
}

export function listenForKeys(screen: () => Screen): void {
  addEventListener('keydown', (event) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]'))
      return;
    const action = { '/': openSearch, t: toggleTheme }[event.key];
    if (action) {
      event.preventDefault();
      action();
    } else screen().view?.onKey?.(event);
  });
}
