import * as fc from 'fast-check';
import { callsInOrder } from './calls.js';
import { OTHER_LOGGERS } from './noise.js';
import { klogRecord } from './records.js';

const MAX_RECORDS = 10;
const FOREIGN_LINES = [
  ...OTHER_LOGGERS,
  'panic: runtime error: index out of range',
  'Trace[41]: [641ms] [641ms] END',
  '==> kubelet <==',
  '',
];

/**
 * Generates the text of a log of up to ten records, in time order. With `damaged: true` the times are in any order, and
 * the log also has other programs' lines, truncated records and records whose white space was collapsed.
 *
 * @example
 * ```ts
 * const joinRaw = (log: string) => parseKlog(log).map(({ raw }) => raw).join('');
 * fc.assert(fc.property(klogText({ damaged: true }), (log) => joinRaw(log) === log));
 * ```
 */
export function klogText(options?: { readonly damaged?: boolean | undefined }): fc.Arbitrary<string> {
  if (options?.damaged !== true) {
    return callsInOrder(MAX_RECORDS, fc.constant({})).map((calls) => calls.map(({ record }) => record.raw).join(''));
  }
  const intact = klogRecord().map(({ raw }) => raw);
  const part = fc.oneof({ arbitrary: intact, weight: 3 }, ...damagedParts(intact));
  return fc.array(part).map((parts) => parts.join(''));
}

function damagedParts(intact: fc.Arbitrary<string>): fc.Arbitrary<string>[] {
  // Cutting between code points keeps the log valid Unicode.
  const halves = fc.tuple(intact, fc.nat()).map(([raw, seed]) => {
    const characters = Array.from(raw);
    const at = seed % characters.length;
    return [characters.slice(0, at).join(''), characters.slice(at).join('')] as const;
  });
  return [
    fc.constantFrom(...FOREIGN_LINES).map((line) => `${line}\n`),
    halves.map(([head]) => `${head}\n`),
    halves.map(([, tail]) => tail),
    intact.map((raw) => raw.replace(/[ \t\r\n]+/g, ' ')),
  ];
}
