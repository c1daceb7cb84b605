import { FAILURE, POD_PRINTF, UNHANDLED_ERROR } from '../findings/cluster/wording.js';
import type { KlogEntry } from '../index.js';
import { errorField, linksOf } from '../reducers/summaries/error-cause.js';
import { MASK } from '../reducers/summaries/mask.js';
import { firstLine } from '../support/strings.js';
import type { Problem } from './result.js';
import { firstFew, keysOf, printable, shorten } from './text.js';

type Untitled = Pick<Problem, 'kind' | 'subject' | 'reasons' | 'affected' | 'first'>;

const MAX_TITLE_LENGTH = 200;
/** So that a long subject leaves room for the reason. */
const MAX_HEAD_LENGTH = 140;

/** A record's message and error, in one line. */
export function textOf(entry: KlogEntry): string {
  const error = errorField(entry);
  const message = firstLine(entry.message).trim();
  if (error === null) return message;
  return (message === UNHANDLED_ERROR ? '' : `${message}: `) + firstLine(error.trim());
}

/** `details` has unmasked text for some of the reasons. */
export function titleOf(problem: Untitled, details: ReadonlyMap<string, string>, deaths: number): string {
  const [head, why] = partsOf(problem, details, deaths).map(printable) as [string, string];
  if (head === '' || why === '') return shorten(head + why, MAX_TITLE_LENGTH);
  const start = `${shorten(head, MAX_HEAD_LENGTH)}: `;
  return start + shorten(why, MAX_TITLE_LENGTH - start.length);
}

function partsOf(problem: Untitled, details: ReadonlyMap<string, string>, deaths: number): [head: string, why: string] {
  const { kind, first } = problem;
  const subject = problem.subject ?? '';
  const reasons = keysOf(problem.reasons);
  const [reason = ''] = reasons;
  const ownText = details.get(reason) ?? textOf(first.entry);
  const why = reason.includes(MASK) ? (linksOf(ownText).at(-1) ?? ownText) : reason;
  switch (kind) {
    case 'unreachable':
      return [`Cannot reach ${subject}${aliasOf(problem)}`, why];
    case 'dns':
      return [`Cannot look up ${subject}`, why];
    case 'tls':
      // Without a peer, what the program was doing is the only clue to whose certificate it is.
      if (subject === '') return [`TLS fails (${shorten(linksOf(textOf(first.entry))[0] ?? '', 80)})`, why];
      return [`TLS fails with ${subject}${aliasOf(problem)}`, why];
    case 'api-unavailable':
      return [`API ${subject} is unavailable`, why];
    case 'forbidden':
      return [`User ${subject} is forbidden`, firstFew(reasons, 2)];
    case 'quota':
      return [`Quota ${subject} is exceeded`, /requested: [^"]*/.exec(ownText)?.[0] ?? ''];
    case 'etcd':
      return ['etcd', reasons.slice(0, 2).some((one) => one.includes(MASK)) ? why : firstFew(reasons, 2)];
    case 'not-found':
      return [`${subject} not found`, ''];
    case 'pod':
      return [`Pod ${subject}: ${reason}`, podDetail(reason, details)];
    case 'crash':
      return [deaths > 1 ? `Died ${deaths} times` : 'Died', ownText];
    default:
      return ['', ownText];
  }
}

/** An address says little without the webhook or the host that it stands for. */
function aliasOf({ subject, affected, first }: Untitled): string {
  const [webhook, ...others] = keysOf(affected).filter((name) => name.startsWith('webhook '));
  if (webhook !== undefined) return ` (${firstFew([webhook, ...others], 1)})`;
  const host = FAILURE.host.exec(textOf(first.entry).replaceAll('\\', ''))?.[1];
  return host === undefined || subject?.startsWith(host) ? '' : ` (${host})`;
}

function podDetail(reason: string, details: ReadonlyMap<string, string>): string {
  // Backing off is what follows a pull's error, which says why.
  const telling = reason === 'ImagePullBackOff' && details.has('ErrImagePull') ? 'ErrImagePull' : reason;
  const detail = firstLine(details.get(telling) ?? '').replaceAll('\\', '');
  if (reason === 'CrashLoopBackOff') return /\bcontainer=\S+/.exec(detail)?.[0].replace('=', ' ') ?? '';
  // The printf forms name the pod again.
  if (reason === 'ProbeFailed') return detail.replace(/ for "\S+" (failed|errored)(?: \(\w+\))?/, ' $1');
  if (reason === 'FailedScheduling') return detail.replace(POD_PRINTF.scheduling, '');
  const [, afterReason] = detail.split(`${telling}: `);
  return afterReason?.replace(/^"|"\]?$/g, '').replace(/^rpc error: code = \w+ desc = /, '') ?? detail;
}
