import type { FailingWebhook, Stall, Startup } from '../findings/apiserver/index.js';
import type {
  Crash,
  FailingPod,
  FailingWatch,
  Failure,
  LeaderElection,
  Throttling,
} from '../findings/cluster/index.js';
import type { Evidence } from '../findings/shared/evidence.js';
import type { Count, Diagnostic, KlogEntry, Summary, TimeRange } from '../index.js';

/** What is wrong in a bundle of logs. The answer is `problems[0] ?? suspects[0]`. */
export interface Triage {
  /**
   * What the logs establish as a fault: likeliest root cause first, and a cause before its effects. An empty list does
   * not mean that the cluster is healthy.
   */
  readonly problems: Problem[];
  /** If something is wrong although `problems` is empty, it is likeliest one of these: the first of `brief`, at most 3. */
  readonly suspects: Problem[];
  /** The other failures, such as those of every start and harmless ones that never end, worst first; at most 50. */
  readonly brief: Problem[];
  /** What the findings of `/apiserver` and `/cluster` saw in each log. */
  readonly findings: Findings;
  /** The logs that hold klog or a panic, by name. */
  readonly logs: ({
    /** The log's name. */
    name: string;
  } & Summary)[];
  /** From the first record to the last, of any logger; `null` if none has a time. */
  readonly range: TimeRange | null;
  /** What the answer rests on, over all the input. Blank lines and the lines of a panic are in none of these. */
  readonly coverage: {
    /** How many records were klog. */
    klogRecords: number;
    /** How many lines were read as another logger's records. */
    foreignRecords: number;
    /** How many lines were neither. */
    unreadLines: number;
  };
  /** Why an input could not be read, or not all of it: once for each log and code. */
  readonly unread: {
    /** The log's name. */
    log: string;
    /** What was wrong with it. */
    diagnostic: Diagnostic;
  }[];
}

/** One fault, in all the logs that show it. */
export interface Problem {
  /** The same for the same fault in another run or bundle, so that a CI job can allow one that it knows. */
  readonly id: string;
  /** If the problem stands for many objects that fail for one reason, these are the ids that each would have alone. */
  readonly foldedIds: string[];
  /** The kind of its failure, or `'crash'` for a death whose reason has no kind. */
  readonly kind: Failure['kind'] | 'crash';
  /** What failed, such as an address, a user or a pod; `null` if the records do not say. */
  readonly subject: string | null;
  /** One line of at most 200 characters that names the subject and the reason. A death names who died. */
  readonly title: string;
  /** The `id` of the problem that this one probably follows from. That one stands earlier in `problems`. */
  readonly causedBy: string | null;
  /** For people: why it stands where it does, weightiest first, such as `lasted 12 min`. */
  readonly signs: string[];
  /** For people: what to look at next for this kind of failure; `null` if there is nothing useful to say. */
  readonly advice: string | null;
  /** How many records show it. A log that the bundle holds twice counts once. */
  readonly count: number;
  /** The ten most frequent reasons, masked as `errorCause` does. */
  readonly reasons: Count[];
  /** The ten pods, webhooks, leases or other objects that it hit most often. */
  readonly affected: Count[];
  /** The ten logs that show it most often. */
  readonly logs: Count[];
  /** When it was logged, oldest first. In `problems`, the stray episodes of a start or a stop are left out. */
  readonly episodes: TimeRange[];
  /** Whether it was already going on when its logs began, so that its real start is unknown. */
  readonly sinceStart: boolean;
  /** Whether it was still going on when one of its logs ended. */
  readonly ongoing: boolean;
  /** Where the first episode starts. */
  readonly first: Evidence;
  /** The record that the title was made from. */
  readonly sample: Evidence;
}

/** Each list has the worst first, and is at most 1,000 long. */
export interface Findings {
  /** Deaths and recovered panics, and the starts of a process that started more than once. */
  readonly crashes: Finding<Crash | Startup[]>[];
  /** Leader elections that were lost. */
  readonly lostLeases: Finding<LeaderElection>[];
  /** Webhooks that failed, and the requests that an API server answered with 429 or 5xx. */
  readonly rejectedRequests: Finding<
    | FailingWebhook
    | {
        /** How many requests were rejected. */
        count: number;
        /** Those requests, counted by HTTP status. */
        statuses: Count[];
        /** Those requests, counted by client. */
        clients: Count[];
      }
  >[];
  /** The times when an API server was stuck. */
  readonly stalls: Finding<Stall>[];
  /** The informers of one log that could not list or watch. */
  readonly brokenWatches: Finding<FailingWatch[]>[];
  /** Pods that could not be scheduled, started or kept healthy. */
  readonly podProblems: Finding<FailingPod>[];
  /** How long a client's requests waited in its own rate limiter. */
  readonly throttling: Finding<Throttling>[];
  /** The error records by cause, without the routine ones. */
  readonly errors: Finding<{
    /** The cause that the records share. */
    cause: string;
    /** How many records have that cause. */
    count: number;
    /** One of those records, if one was kept. */
    sample: KlogEntry | null;
  }>[];
}

/** What one reducer saw in one log. */
export interface Finding<Data = unknown> {
  /** The log's name. */
  readonly log: string;
  /** When it happened; `null` if the log has no times. */
  readonly range: TimeRange | null;
  /** One line for people, whose wording may change. */
  readonly text: string;
  /** More of the same, if there is more to say. */
  readonly detail: string | null;
  /** The reducer's result that the text was made from. */
  readonly data: Data;
}
