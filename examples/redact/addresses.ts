import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import { decode, type Edit, type Excerpt, type Range } from './excerpt.js';

export interface Address extends Range {
  /** The same for every spelling. */
  readonly canonical: string;
  readonly separator: '.' | '-' | ':';
}

/** What ends in a letter or a digit, yet is no part of the word after it: an escape, a URL's `%3D`, a colour code. */
const ENCODED = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[abfnrtv])|%[2-5][\dA-Fa-f](?!\.\d)|\[[\d;]{1,20}m/g;
/** Not a version with its `v`, nor part of a longer row of numbers, except that tcpdump adds the port after a dot. */
const DOTTED = /(?<!\d|\d\.|\b[vV])\d{1,3}(?:\.\d{1,3}){3}(?=(?:\.\d{2,5})?(?!\.?\d))/g;
/** AWS names a machine for its address. */
const DASHED = /(?<=\b(?:ip|ec2)-)\d{1,3}(?:-\d{1,3}){3}(?!\d)/g;
/** Looks ahead, so that a match which is no address does not hide one that starts inside it. */
const COLONS = /(?<!\w)(?=((?:[\da-f]{0,4}:){2,8}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}))(\w?))/gi;
/** A fingerprint or a hardware address, a name such as `Face::add`, and IPv4 in IPv6, which `DOTTED` finds. */
const LOOKALIKE = /^(?:\w\w:)+\w\w$|^(?!f[cd]\w\w:)\D*$|^::ffff:\d+\./i;

/** The IPv4 and IPv6 addresses of a text, in which nothing is encoded. */
function findAddresses(text: string): Address[] {
  const found: Address[] = [];
  for (const { 1: run = '', 2: nextLetter, index: start } of text.matchAll(COLONS)) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    // The last colon may be the sentence's, or come before a port.
    const address = [nextLetter ? '' : run, run.slice(0, run.lastIndexOf(':'))].find((candidate) => isIPv6(candidate));
    if (address === undefined || LOOKALIKE.test(address)) continue;
    const canonical = new SocketAddress({ address, family: 'ipv6' }).address;
    found.push({ start, end: start + address.length, canonical, separator: ':' });
  }
  for (const [pattern, separator] of [
    [DOTTED, '.'],
    [DASHED, '-'],
  ] as const) {
    for (const { 0: written, index: start } of text.matchAll(pattern)) {
      const canonical = written.replaceAll(separator, '.');
      if (isIPv4(canonical)) found.push({ start, end: start + written.length, canonical, separator });
    }
  }
  return found;
}

export function addressesIn(excerpt: Excerpt): (Address & Pick<Edit, 'ranges'>)[] {
  const { text, locate } = decode(excerpt, ENCODED, (encoded) => (/^%3a$/i.test(encoded) ? ':' : ' '));
  return findAddresses(text).map((address) => ({ ...address, ranges: locate(address.start, address.end) }));
}

/** A stand-in from a reserved range. It has an address's shape, so that every reader takes the line as before. */
export function standIn({ separator }: Address, number: number): string {
  if (separator === ':') return `2001:db8::${number.toString(16).replace(/(?<=.)(?=.{4}$)/, ':')}`;
  return [240, number >> 16, (number >> 8) & 255, number & 255].join(separator);
}

export function isStandIn({ canonical }: Address): boolean {
  return canonical.startsWith('240.') || canonical.startsWith('2001:db8:');
}
