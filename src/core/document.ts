export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

export type Metadata = Readonly<Record<string, Json>>;

/** A range of a string, in UTF-16 units: `text.slice(start, end)`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Where a person finds something in the original file. Each counts from 1. */
export interface Location {
  readonly line?: number;
  readonly page?: number;
  readonly row?: number;
  /** The name of the sheet that the row is in. */
  readonly sheet?: string;
  readonly slide?: number;
}

export interface Document {
  readonly id: string;
  /** Plain text or Markdown. May be empty when `vector` is given. */
  readonly text: string;
  readonly title?: string;
  readonly metadata?: Metadata;
  /** Makes the document one passage, which is not embedded. */
  readonly vector?: ArrayLike<number>;
  /**
   * Where pages, slides or rows begin in `text`, in order. No passage crosses from one to the next.
   * Without them, a location is a line of `text`.
   * A landmark's `lines` say where, counted from its start, the text of later lines of the file begins.
   */
  readonly landmarks?: readonly (Location & {
    readonly start: number;
    readonly lines?: readonly (readonly [offset: number, line: number])[];
  })[];
}
