import type { Failure } from '../findings/cluster/index.js';
import type { Count, Diagnostic, KlogEntry, Summary, TimeRange } from '../index.js';

/** What is wrong in a bundle of logs. */
export interface Triage {
  /**
   * What lasted, panicked, or killed a process more than once: likeliest root cause first. Empty does not mean healthy.
   */
  readonly problems: Problem[];
  /** The other failures, such as those of every start, worst first; at most 50. */
  readonly brief: Problem[];
  /**
   * What the findings of `/apiserver` and `/cluster` saw in each log; each list worst first, and at most 1,000 long.
   */
  readonly findings: Record<
    | 'crashes'
    | 'lostLeases'
    | 'rejectedRequests'
    | 'stalls'
    | 'brokenWatches'
    | 'podProblems'
    | 'throttling'
    | 'errors',
    Finding[]
  >;
  /** The logs that hold klog or a panic, by name. */
  readonly logs: ({ name: string } & Summary)[];
  /** Why an input could not be read, or not all of it: once for each log and code. */
  readonly unread: { log: string; diagnostic: Diagnostic }[];
}

/** One fault, in all the logs that show it. */
export interface Problem {
  readonly kind: Failure['kind'] | 'crash';
  readonly subject: string | null;
  /** One line of at most 200 characters that names the subject and the reason, with no mask in it. */
  readonly title: string;
  /** Records, counting once a log that the bundle holds twice. */
  readonly count: number;
  /** These three hold the ten most frequent. */
  readonly reasons: Count[];
  readonly affected: Count[];
  readonly logs: Count[];
  /** Oldest first. In `problems`, only those that lasted. */
  readonly episodes: TimeRange[];
  /** Whether it was still going on when one of its logs ended. */
  readonly ongoing: boolean;
  /** Where the first episode starts. */
  readonly first: { log: string; file: string | null; line: number | null; entry: KlogEntry };
}

/** What one reducer saw in one log. */
export interface Finding {
  readonly log: string;
  readonly range: TimeRange | null;
  /** These two are for people, and their wording may change. */
  readonly text: string;
  readonly detail: string | null;
  /** The reducer's result that the text was made from. */
  readonly data: unknown;
}
