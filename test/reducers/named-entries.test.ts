import { expect, test } from 'vitest';
import * as apiserver from '../../src/findings/apiserver/index.js';
import * as cluster from '../../src/findings/cluster/index.js';
import * as klog from '../../src/index.js';
import { HEADER } from '../helpers.js';

const [entry] = klog.parseKlog(`${HEADER}"Failed" err="a: b"`);
const { countBySeverity, errorCause, errorChain, formatKlog, isRecord, parseForeign, patterns, summary, timeRange } =
  klog;

/** Each is a function of an entry, or makes a reducer of entries. */
const OF_ENTRIES = {
  ...apiserver,
  ...cluster,
  ...{ countBySeverity, errorCause, errorChain, formatKlog, isRecord, parseForeign, patterns, summary, timeRange },
  isAtLeast: (item) => klog.isAtLeast(item, 'error'),
  fieldText: (item) => klog.fieldText(item, 'err'),
  mentions: (item) => cluster.mentions(item, 'cart-0'),
  createLogNamer: (item) => klog.createLogNamer('a')(item),
  httpRequests: () => apiserver.httpRequests('verb'),
  slowRequests: () => apiserver.slowRequests('verb'),
  groupByTime: () => klog.groupByTime(1000, klog.count()),
  onRecords: () => klog.onRecords(klog.count()),
};

test.each(Object.entries(OF_ENTRIES))('%s says how to take the entry out of { log, entry }', (_, take) => {
  const call = (item) => (take(entry)?.step ? klog.run([item], take()) : take(item));
  expect(() => call(entry)).not.toThrow();
  expect(() => call({ log: 'a', entry })).toThrow(/got \{ log, entry \}/);
});
