import { TRACE_LINE } from '../syntax/foreign.js';
import { scanHeader } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import { readActionsLinks } from './actions-links.js';
import { readAwsEvents } from './aws-events.js';
import { readColor } from './color.js';
import { readCri } from './cri.js';
import { readDocker } from './docker.js';
import { readGoTest } from './go-test.js';
import { readJournald } from './journald.js';
import { readK0s } from './k0s.js';
import { readKubectl } from './kubectl.js';
import { wrappedText, type EnvelopeFormat, type Wrapping } from './layer.js';
import { readLogcli } from './logcli.js';
import { readFluentBitRow, readJsonRow, readTaggedRow } from './row/json-row.js';
import { readSyslog } from './syslog.js';
import { readTimeColumn, readTimestamp } from './timestamp.js';

/** Every known format. The first that fits wins, so those that start with a time come before the bare timestamp. */
const FORMATS: readonly EnvelopeFormat[] = [
  { name: 'cri', opening: /\d/, read: readCri, trust: 'sure' },
  { name: 'docker', opening: /\{/, read: readDocker, trust: 'sure' },
  { name: 'go-test', opening: /\{/, read: readGoTest, trust: 'sure' },
  { name: 'row', opening: /\{/, read: readJsonRow, trust: 'if-klog' },
  { name: 'logcli', opening: /\{/, read: readLogcli, trust: 'if-klog' },
  { name: 'syslog', opening: /</, read: readSyslog, trust: 'sure' },
  { name: 'k0s', opening: /t/, read: readK0s, trust: 'sure' },
  { name: 'aws-events', opening: /E/, read: readAwsEvents, trust: 'sure' },
  { name: 'kubectl', opening: /\[/, read: readKubectl, trust: 'sure' },
  { name: 'color', opening: /\p{Cc}/u, read: readColor, trust: 'guess' },
  { name: 'journald', opening: /[\p{L}\d]/u, read: readJournald, trust: 'sure' },
  { name: 'row', opening: /\d/, read: readTaggedRow, trust: 'if-klog' },
  { name: 'row', opening: /\w/, read: readFluentBitRow, trust: 'if-klog' },
  { name: 'timestamp', opening: /\d/, read: readTimestamp, trust: 'guess' },
  { name: 'timestamp', opening: /\d/, read: readTimeColumn, trust: 'if-klog' },
  { name: 'github-actions', opening: /./, read: readActionsLinks, trust: 'sure' },
];

const formatsByFirstCode: (readonly EnvelopeFormat[] | undefined)[] = [];

function formatsThatOpenWith(character: string): readonly EnvelopeFormat[] {
  return FORMATS.filter(({ opening }) => opening.test(character));
}

/** Reads the outermost known wrapper of a line. */
export function readEnvelope(line: string): Wrapping | null {
  const firstCode = line.charCodeAt(0);
  const candidates =
    firstCode < 0x80 ? (formatsByFirstCode[firstCode] ??= formatsThatOpenWith(line.charAt(0))) : FORMATS;
  for (const format of candidates) {
    const layer = format.read(line);
    if (layer !== null) return { format, layer };
  }
  return null;
}

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

/** What a line starts with, perhaps inside known envelopes and indented there. */
export function findKlog(line: string): 'record' | 'trace-line' | null {
  let text = line;
  for (let depth = 0; depth <= MAX_LAYERS; depth++) {
    if (text.startsWith('\ufeff')) text = text.slice(1);
    if (scanHeader(text, 0, text.length) ?? scanJsonRecord(text, 0, text.length, null)) return 'record';
    if (TRACE_LINE.test(text)) return 'trace-line';
    const layer = readEnvelope(text)?.layer;
    if (layer === undefined) break;
    // A layer that names no writer, such as colour, may end in the middle of a prefix, so the spaces behind it stay.
    text = layer.writer === '' ? wrappedText(text, layer) : wrappedText(text, layer).trimStart();
  }
  return null;
}
