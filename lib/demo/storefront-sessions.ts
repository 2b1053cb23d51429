import type { Session } from './sample.js';

export const WORKTREE = '../storefront-gift-cards';

export const ORIGIN = {
  checkout: '7c1e9a42-5b3d-4f86-a2c7-91d04e6b8f35',
  cart: 'e48b20d7-16fa-4c39-8d52-3a7f90c1b6e4',
  search: '2f95c6b8-d70e-41a3-b9f4-68e2a5d31c07',
  buttons: 'a3d7f015-82c4-4e6b-97a1-c50b8e24d9f6',
  giftCards: '5b06e8c3-4a91-47d2-8f3e-b17c62a09d58',
  /** Older than the retention period, so it has no transcript. */
  swept: '91fa4d26-c83b-40e7-a65d-0e4b7f2c83a1',
} as const;

export const SESSIONS: readonly Session[] = [
  { id: ORIGIN.checkout, age: 1, title: 'Fix double charge on checkout retry', branch: 'fix/double-charge' },
  { id: ORIGIN.giftCards, age: 3, title: 'Gift card balance at checkout', branch: 'gift-cards', cwd: WORKTREE },
  { id: ORIGIN.cart, age: 6, title: 'Move the cart to server actions', branch: 'cart-server-actions' },
  { id: ORIGIN.buttons, age: 12, title: 'Audit focus rings', branch: 'ui/focus-rings', cwd: 'packages/ui' },
  { id: ORIGIN.search, age: 19, title: 'Why is search missing new products?', branch: 'main' },
];
