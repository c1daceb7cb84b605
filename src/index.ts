/**
 * Parses Kubernetes klog output into typed records, and folds them with pure reducers.
 *
 * Start with {@link parseKlog} if you have the text, {@link parseKlogStream} if you have a stream, or `readLog` of
 * `klog-parser/node` if you have a path. Each gives {@link KlogEntry} objects, which {@link run} can summarise.
 *
 * @module klog-parser
 */

export type { Chunk } from './parse/decode/decoder.js';
export type { ParseOptions } from './parse/options.js';
export { createLineParser, parseKlogLines, type KlogLineParser } from './input/lines.js';
export { createParser, parseKlog, type KlogParser } from './input/text.js';
export type { WebStreamLike } from './input/stream/reader.js';
export { parseKlogLineStream, parseKlogStream, type ChunkSource, type StreamOptions } from './input/stream/stream.js';
export { parseKlogExport } from './input/export/export.js';
export { parseForeign } from './foreign/parse-foreign.js';
export { readBlobs, type BlobLike } from './input/files/blobs.js';
export type { ReadOptions, ReadProgress } from './input/files/read-files.js';
export { toLogLine } from './envelope/row/log-line.js';
export { createLogNamer } from './input/log-namer.js';
export { mergeByTime } from './input/merge.js';
export type { RandomAccess } from './input/range/scanner.js';
export { seekKlog, type SeekWindow } from './input/range/seek.js';
export { splitKlog, type KlogRange } from './input/range/split.js';
export { matchKlog, tokenizeLine, type KlogLine } from './tokenize/one-line.js';
export { tokenize, type TokenizeOptions } from './tokenize/tokenize.js';

export type { Diagnostic } from './model/diagnostic.js';
export { parseDurationMs } from './model/duration.js';
export { fieldText, isAtLeast, isRecord } from './model/entry.js';
export type {
  EntryBase,
  FileEntry,
  KlogEntry,
  KlogRecord,
  NamedEntry,
  RecordHeader,
  Severity,
  Source,
  TextEntry,
} from './model/entry.js';
export type { Envelope } from './model/envelope.js';
export type { Fields, Json } from './model/fields.js';
export type { LogLine } from './model/log-line.js';
export { traceTimeline, type TimelineRow } from './model/timeline.js';
export { toDate, toIsoString } from './model/timestamp.js';
export type { DatedTimestamp, Timestamp, UndatedTimestamp, WallClock } from './model/timestamp.js';
export type { Token } from './model/token.js';
export type { Trace, TraceFields, TraceStep } from './model/trace.js';
export { elapsedMs } from './time/undated.js';

export { formatKlog, type RecordInit } from './format/record.js';
export { formatClock } from './format/time.js';

export { combine, filter, mapResult, onRecords, select } from './reducers/core/combinators.js';
export { count, countBy, countBySeverity, type Count } from './reducers/summaries/counts.js';
export { distribution, type Distribution } from './reducers/summaries/distribution.js';
export { errorCause, errorChain } from './reducers/summaries/error-cause.js';
export { groupBy, type Group } from './reducers/summaries/group.js';
export { take, takeLast, topBy } from './reducers/summaries/keep.js';
export { comparePatterns, patterns, type Pattern, type PatternComparison } from './reducers/summaries/patterns.js';
export { defineReducer, type Reducer, type ReducerState, type ResultOf } from './reducers/core/reducer.js';
export { fold, foldAsync, run, runAsync } from './reducers/core/run.js';
export { summary, type Summary } from './reducers/summaries/summary.js';
export { timeRange, type TimeRange } from './reducers/summaries/time-range.js';
export { groupByTime, type TimeWindow } from './reducers/summaries/time-windows.js';
export type { Key } from './reducers/structures/tree.js';
