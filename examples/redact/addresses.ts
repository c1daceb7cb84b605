import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import { decode, type Excerpt } from './excerpt.js';

export interface Address {
  readonly offsets: number[];
  /** The same for every spelling. */
  readonly canonical: string;
  readonly separator: string;
}

/** What ends in a letter or a digit, yet is no part of the word after it: an escape, a URL's `%3D`, a colour code. */
const ENCODED =
  /(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[abfnrtv])|%[2-5][\dA-Fa-f](?!\.\d)|\[[\d;]{1,20}m)/;
/** Not a version, nor part of a longer row of numbers. After a dot may come tcpdump's port, or an Event's hex time. */
const DOTTED = /(?<!\d|\d\.|\b[vV])\d{1,3}(?:\.\d{1,3}){3}(?=\.[\da-f]{12}|(?:\.\d{2,5})?(?!\.?\d))/g;
/** AWS names a machine for its address. */
const DASHED = /(?<=\b(?:ip|ec2)-)\d{1,3}(?:-\d{1,3}){3}(?!\d)/g;
/** Looks ahead, so that a match which is no address does not hide one that starts inside it. */
const COLONS = /(?<!\w)(?=((?:[\da-f]{0,4}:){2,8}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}))(\w?))/gi;
/** A fingerprint or a hardware address, a name such as `Face::add`, and IPv4 in IPv6, which `DOTTED` finds. */
const LOOKALIKE = /^(?:\w\w:)+\w\w$|^(?!f[cd]\w\w:)\D*$|^::ffff:\d+\./i;

/** The IPv4 and IPv6 addresses of a text. */
export function* addressesIn(excerpt: Excerpt): Iterable<Address> {
  const { text, offsets } = decode(excerpt, ENCODED, (encoded) => (/^%3a$/i.test(encoded) ? ':' : ' '));
  let end = 0;
  for (const { 1: run = '', 2: nextLetter, index } of text.matchAll(COLONS)) {
    // The last colon may be the sentence's, or come before a port.
    const address = [nextLetter ? '' : run, run.slice(0, run.lastIndexOf(':'))].find((candidate) => isIPv6(candidate));
    if (index < end || address === undefined || LOOKALIKE.test(address)) continue;
    end = index + address.length;
    const canonical = new SocketAddress({ address, family: 'ipv6' }).address;
    yield { offsets: offsets(index, end), canonical, separator: ':' };
  }
  for (const { 0: written, index } of [...text.matchAll(DOTTED), ...text.matchAll(DASHED)]) {
    const canonical = written.replaceAll('-', '.');
    const separator = written === canonical ? '.' : '-';
    if (isIPv4(canonical)) yield { offsets: offsets(index, index + written.length), canonical, separator };
  }
}

/** A stand-in from a reserved range. It has an address's shape, so that every reader takes the line as before. */
export function standIn({ separator }: Address, number: number): string {
  if (separator === ':') return `2001:db8::${number.toString(16).replace(/(?<=.)(?=.{4}$)/, ':')}`;
  return [240, number >> 16, (number >> 8) & 255, number & 255].join(separator);
}

export function isStandIn({ canonical }: Address): boolean {
  return canonical.startsWith('240.') || canonical.startsWith('2001:db8:');
}
