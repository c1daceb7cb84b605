// Patterns for the text of errors from Go and the Kubernetes API, which is the same whichever program logs it.
import { causeAsWritten } from '../../../reducers/summaries/error-cause.js';
import { firstLine } from '../../../support/strings.js';

/** An error of a known type. */
export interface TypedError {
  readonly kind: (typeof ERROR_TYPES)[number][0];
  readonly subject: string | null;
  /** The words that say why, as they were written. */
  readonly cause: string;
}

/**
 * The first row that fits wins, so an error stands above those that wrap it. Each row has a few characters that are
 * quicker to look for than its pattern. A match may give the `subject` and the `cause`. Without the latter, the cause
 * is the end of the chain in the rest of the line.
 */
const ERROR_TYPES = [
  // A denial stands first, since its text is the webhook's own and may quote any other error.
  [
    'rejected',
    '" denied',
    /(?:webhook|Policy) ["'](?<subject>[^\s"']{1,300})["'] denied the request(?:: | )(?<cause>.{1,300})/,
  ],
  [
    'rejected',
    "' denied",
    /Policy '(?<subject>[^\s']{1,300})'(?: with binding \S{1,300})? denied request: (?<cause>.{1,300})/,
  ],
  ['rejected', 'PodSecurity', /(?<cause>violates PodSecurity) "(?<subject>[^\s"]{1,100})"/],
  [
    'exhausted',
    '',
    /(?<cause>[Nn]o space left on device|[Tt]oo many open files|[Cc]annot allocate memory|disk quota exceeded|database space exceeded|no IP addresses available|no remaining CIDRs|range is full|no space(?<=etcdserver: no space))/,
  ],
  [
    'address-in-use',
    'bind: ',
    /\blisten (?:tcp|udp|unix)[46]? (?<subject>\S{1,300}): bind: (?<cause>[^:,;"'(\]\n]{1,99})/,
  ],
  ['tls', 'x509: ', /x509: (?<cause>(?:(?!: | \(|'(?!\w))[^;"\]\n]){1,500})/],
  ['tls', 'tls: ', /(?<![\w./-])tls: (?<cause>(?:(?!: | \(|'(?!\w))[^;"\]\n]){1,500})/],
  [
    'dns',
    'lookup ',
    /\blookup (?<subject>[\w.-]{1,253})(?: on \S{1,60})?: (?:(?:dial|read|write) (?:udp|tcp) \S{1,150} (?:\w{1,9}: )?(?<cause>[a-z][a-z/ ]{1,60})|(?:getaddrinfow?: )?(?<answer>no such host|server misbehaving|i\/o timeout|Temporary failure in name resolution|Try again|no answer from DNS server|lame referral|cannot unmarshal DNS message|device or resource busy))/,
  ],
  // This stands above `dial`, because the API's name says more than the address behind it.
  [
    'api-unavailable',
    'with',
    /(?<![\w.-])(?<version>v\d\w{0,20})\.(?<group>[a-z\d.-]{1,253})"? (?:failed with|with err)/,
  ],
  [
    'unreachable',
    'dial ',
    /\bdial (?:tcp|udp|unix)[46]? (?<subject>\S{1,300}): (?:(?:connectex|connect|getsockopt): )?(?<cause>[a-z][a-z/ ]{1,60}(?![\w/ ]{0,60}:))?/,
  ],
  [
    'unreachable',
    '->',
    /\b(?:read|write) (?:tcp|udp|unix)[46]? \S{1,300}->(?<subject>\S{1,300}): (?:(?:read|write|wsarecv|wsasend): )?(?<cause>[a-z][a-z/ ]{1,60}(?![\w/ ]{0,60}:))?/,
  ],
  // kubectl words a refusal in its own way.
  ['unreachable', ' was refused', /connection to the server (?<subject>\S{1,300}) was (?<cause>refused)/],
  [
    'api-unavailable',
    'y unable',
    /(?<![\w.-])(?<subject>[a-z\d.-]{1,253}\/v\d\w{0,20}): (?=the server is currently unable)/,
  ],
  [
    'api-unavailable',
    'GroupVersion',
    /(?<![\w.-])(?<subject>[a-z\d.-]{1,253}\/v\d\w{0,20}): (?<cause>stale GroupVersion discovery)/,
  ],
  [
    'forbidden',
    'User "',
    /User "(?<subject>[^"]{1,300})" (?<cause>cannot \w{1,30}(?: resource| path)? (?:"[^" ]{0,300}"|[\w./-]{1,300}))/,
  ],
  ['quota', 'quota: ', /(?<cause>exceeded quota): (?<subject>[\w.-]{1,253})/],
  [
    'unauthorized',
    '',
    /(?<cause>Unauthorized(?<=: Unauthorized)\b|the server has asked for the client to provide credentials|invalid bearer token)/,
  ],
  ['missing-kind', 'for kind', /(?<cause>no matches for kind) "(?<subject>\w{1,100})"/],
  // With no object's name after the resource, it is the resource itself that the server lacks.
  [
    'missing-kind',
    'resource (',
    /(?<cause>the server could not find the requested resource) \(\w{1,20} (?<subject>[\w.-]{1,253})\)/,
  ],
  ['etcd', 'etcdserver: ', /etcdserver: (?:mvcc: )?(?<cause>[^:,;"'(){}[\]\n]{1,200})/],
  [
    'file',
    '',
    /: (?=(?<cause>no such file or directory|permission denied|read-only file system|(?:is|not) a directory|input\/output error|device or resource busy|file exists|directory not empty|operation not permitted|invalid argument|exec format error|stale (?:NFS )?file handle|transport endpoint is not connected|The system cannot find the \w{4} specified|[Aa]ccess is denied))(?<=\w "?(?<subject>(?=[^\s"]{0,99}[/\\.])[^\s"]{1,500})"?: )/,
  ],
  [
    'not-found',
    '" not found',
    /(?<![\w.-])(?<resource>[\w.-]{1,253}) "(?<name>[^\s"]{1,300})" (?<cause>not found)(?! in )/,
  ],
  [
    'unreachable',
    '://',
    /\b(?:Get|Put|Post|Patch|Delete|Head|Options) "?https?:\/\/(?<subject>[^\s/"?]{1,300}?)(?:[/?][^\s"]{0,2000})?"?: /,
  ],
] as const;

/** A URL's host, or the address that gRPC dials. */
const PEER = /(?:\bhttps?:\/\/|\{ ?"?Addr"?: ?"|connect to \{(?=[\w.[]+[:.]\d))([^\s/"?]{1,300}?)(?:[\s/"?]|: |$)/;

export function peerIn(text: string): string | null {
  return PEER.exec(text)?.[1] ?? null;
}

/** The error of a known type in a text whose quotes have been opened. It may stand on any line. */
export function findTypedError(text: string): TypedError | null {
  for (const [kind, hint, pattern] of ERROR_TYPES) {
    const match = text.includes(hint) ? pattern.exec(text) : null;
    if (match?.groups === undefined) continue;
    const rest = text.slice(match.index + match[0].length);
    const cause =
      (match.groups.cause ?? match.groups.answer)?.trimEnd() ?? causeAsWritten(withoutOuterQuote(rest)) ?? 'unknown';
    return { kind, subject: kind === 'tls' ? peerIn(text) : subjectOf(match.groups), cause };
  }
  return null;
}

/** If the error stands inside a quoted string, this cuts off that string's closing quote and what follows it. */
function withoutOuterQuote(chain: string): string {
  const line = firstLine(chain);
  return line.split('"').length % 2 === 0 ? line.slice(0, line.lastIndexOf('"')) : line;
}

function subjectOf({ subject, group, version, resource, name }: Partial<Record<string, string>>): string | null {
  if (group !== undefined) return `${group}/${version ?? ''}`;
  return resource === undefined ? (subject ?? null) : `${resource} ${name ?? ''}`;
}
