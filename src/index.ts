/**
 * Parses Kubernetes klog output into typed records, and folds them with pure reducers.
 *
 * @module klog-parser
 */

export type { Chunk } from './parse/decode.js';
export type { ParseOptions } from './parse/options.js';
export { createParser, parseKlog, type KlogParser } from './parse/parser.js';
export type { ChunkSource, WebStreamLike } from './parse/source.js';
export { parseKlogStream, type StreamOptions } from './parse/stream.js';
export { tokenize } from './parse/tokenize.js';

export type { Diagnostic } from './model/diagnostic.js';
export { parseDurationMs } from './model/duration.js';
export { isAtLeast, isRecord } from './model/entry.js';
export type { EntryBase, KlogEntry, KlogRecord, Severity, Source, TextEntry } from './model/entry.js';
export type { Envelope } from './model/envelope.js';
export { fieldText, type Fields, type Json } from './model/fields.js';
export { traceTimeline } from './model/timeline.js';
export { toDate, toIsoString } from './model/timestamp.js';
export type { DatedTimestamp, Timestamp, UndatedTimestamp, WallClock } from './model/timestamp.js';
export type { Token } from './model/token.js';
export type { Trace, TraceFields, TraceStep } from './model/trace.js';
export { elapsedMs } from './time/elapsed.js';

export { formatKlog, type RecordInit } from './format/record.js';

export { combine, filter, mapResult, onRecords, select } from './reducers/combinators.js';
export { count, countBy, countBySeverity, type Count } from './reducers/counts.js';
export { distribution, type Distribution } from './reducers/distribution.js';
export { groupBy } from './reducers/group.js';
export { take, topBy } from './reducers/keep.js';
export { comparePatterns, patterns, type Pattern } from './reducers/patterns.js';
export { defineReducer, type Reducer, type ReducerState, type ResultOf } from './reducers/reducer.js';
export { run, runAsync } from './reducers/run.js';
export { summary, type Summary } from './reducers/summary.js';
export { timeRange, type TimeRange } from './reducers/time-range.js';
export { groupByTime } from './reducers/time-windows.js';
export type { Key } from './reducers/tree.js';
