import assert from 'node:assert/strict';
import { test } from 'node:test';
import { death } from './faults.mjs';
import { sweep } from './sweep.mjs';

for (const operation of ['commit', 'undo']) {
  for (const [hardLinks, append] of [
    [true, false],
    [true, true],
    [false, false],
    [false, true],
  ]) {
    const setting = `${hardLinks ? '' : ', with no hard links'}${append ? ', and keeps lines appended since' : ''}`;

    test(`death at any step of recovering from ${operation} still rolls it back${setting}`, async () => {
      assert.ok((await sweep(operation, death, { hardLinks, append, inRecovery: true })).length > 15);
    });
  }
}
