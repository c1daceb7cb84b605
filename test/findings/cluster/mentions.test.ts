import { expect, test } from 'vitest';
import { mentions } from '../../../src/findings/cluster/index.js';
import { parseKlog } from '../../../src/index.js';
import { HEADER, parseBody } from '../../helpers.js';

test.each([
  ['"Bound" pod="shop/db-1"', true, true],
  ['"Bound" pod={"name":"db-1","namespace":"shop"}', true, true],
  ['Killing db-1_shop(0b5c1e52-7a43-4c1e-9d0a-3f6f2a1b9c11)', true, true],
  ['deleting shop/db-1, which is late', true, true],
  ['shop/db-10 waits for shop/db-1.', true, true],
  ['"Failed" err="two errors:\\nshop/db-1 is gone"', true, true],
  ['"Failed" keys=["/registry/pods/shop/db-1"]', true, true],
  ['deleting myshop/db-1 too', false, true],
  ['"Bound" pod="shop/db-10"', false, false],
  ['shop/db-1-backup, shop/db-1.old and my.db-1', false, false],
  ['"Counted" db-1=3', false, false],
])('%s: with the namespace %s, by name %s', (body, withNamespace, byName) => {
  const record = parseBody(body);
  expect([mentions(record, 'shop/db-1'), mentions(record, 'db-1')]).toEqual([withNamespace, byName]);
});

test("another logger's line and a Trace's step count, and an envelope does not", () => {
  const log = [
    'level=error msg="lost db-1"',
    `${HEADER}Trace[7]: "Get" (12-Apr-2026 09:59:59.000) (total time: 1000ms):`,
    'Trace[7]: ---"Read" key:/pods/shop/db-1 900ms (09:59:59.900)',
    'Trace[7]: [1s] [1s] END',
    `[pod/db-1/app] ${HEADER}up`,
  ];
  expect(parseKlog(log.join('\n')).map((entry) => mentions(entry, 'db-1'))).toEqual([true, true, false]);
});

test.each(['', undefined, { name: 'db-1' }])('%j is no object', (object) => {
  expect(() => mentions(parseBody('up'), object)).toThrow("object must be a name such as 'shop/cart-0'");
});
