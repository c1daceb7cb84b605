import type { Envelope } from '../model/envelope.js';

/** What a layer may say about its line. */
type Facts = { readonly [Name in Exclude<keyof Envelope, 'formats'>]?: Envelope[Name] };

/** One wrapper, read off a line. */
export interface Layer {
  readonly format: Envelope['formats'][number];
  /** Where the wrapped text stands in the line. */
  readonly start: number;
  readonly end: number;
  /** Equal for lines of one writer and different for others, so that interleaved writers can be told apart. */
  readonly writer: string;
  readonly facts: Facts;
  /** Given by collectors that cut long lines: whether the writer's next line continues this one. */
  readonly isPartial?: boolean;
  /** The wrapped text, line end included, if the line holds it as a JSON string. */
  readonly unescaped?: string;
}

/** Reads one format off a line that has no line end; `null` if the line is not in that format. */
export type LayerReader = (line: string) => Layer | null;
