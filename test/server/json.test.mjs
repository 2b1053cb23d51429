import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { encodeJson } from '../../dist/lib/http/json.js';

test('an answer reads as JSON.stringify gives it, however its long lists change from one to the next', () => {
  let rows = Array.from({ length: 700 }, (_, n) => ({ n, text: `é—"${n}"`, none: undefined }));
  const law = (at, removed, added) => {
    rows = rows.toSpliced(at, removed, ...added);
    const answer = { skipped: undefined, rows, names: rows.map(String), last: null };
    assert.equal(String(Buffer.concat(encodeJson(answer))), JSON.stringify(answer));
  };
  const added = fc.array(fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant(null)), { maxLength: 3 });
  fc.assert(fc.property(fc.nat(700), fc.nat(3), added, law), { seed: 2, numRuns: 60 });
});
