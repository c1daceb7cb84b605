// What a log's name says about the program that wrote it.
import type { Envelope } from '../../index.js';

/** What the kubelet, logrotate and klog's `--log_dir` add to the name of a file that they rotate. */
const ROTATION =
  /(?<=\.(?:log|txt|INFO|WARNING|ERROR))(?:[-.]\d[\d.-]{0,40})?(?:\.gz)?(?=$|: )|[-.]\d{8}[\d-]{0,20}(?=\.log)|\.\d{1,3}(?=\.log)/g;
/** What tells one run of a container from the next: a restart's number, `previous`, or the container's id. */
const RUN =
  /(?<=^|[/\\])(?:\d{1,6}|current|previous)(?=\.log)|[-.]previous(?=\.log)|-[\da-f]{64}(?=\.log)| \[[\da-f]{12}\]/g;
const POD_UID = /_[\da-f-]{32,36}(?=[/\\])/;
/** These names say nothing without their folders. */
const GENERIC_NAME = /^(?:logs?|stderr|stdout|stdin|output|-|)$/;

/** The same for all the rotated files of one log. */
export function withoutRotation(log: string): string {
  return log.replace(ROTATION, '');
}

/** The same for all the runs of one container, too. */
export function historyOf(log: string): string {
  return withoutRotation(log).replace(RUN, '');
}

/** Orders the files of one history as their names suggest, oldest first. logrotate counts back, and the others count on. */
export function byAge(a: string, b: string): number {
  const [runs, rotations] = [runNumberOf(a) - runNumberOf(b), rotationNumberOf(a) - rotationNumberOf(b)];
  return runs || rotations || 0;
}

function runNumberOf(log: string): number {
  const run = log.match(RUN)?.[0] ?? '';
  return run.endsWith('previous') ? -1 : Number(run) || 0;
}

function rotationNumberOf(log: string): number {
  const digits = log.match(ROTATION)?.join('').replace(/\D/g, '') ?? '';
  return digits === '' ? Infinity : digits.length <= 3 ? -Number(digits) : Number(digits);
}

/** What people would call the program, such as `kube-scheduler` or `shop/db-1/app`. */
export function programNameOf(log: string, envelope: Envelope | null): string {
  const { pod = null, container = null, program = null } = envelope ?? {};
  if (pod !== null) return container === null || pod.startsWith(container) ? pod : `${pod}/${container}`;
  const [path = '', section] = historyOf(log).split(': ');
  // A title of several words, such as minikube's `Last Start`, names a part of a report and no program.
  if (program !== null || section?.includes(' ') === false) return program ?? section ?? '';
  const parts = path
    .replace(POD_UID, '')
    .replace(/(?:\.(?:log|txt|json|jsonl|err|out|gz))+$/, '')
    .split(/[/\\]/);
  const name = parts.pop() ?? '';
  const folders = [...new Set(parts.filter((part) => part !== 'logs'))].slice(-2).join('/');
  const named = GENERIC_NAME.test(name) ? folders : name;
  return named === '' ? 'The program' : named;
}
