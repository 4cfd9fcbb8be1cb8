import type { ComponentChildren, JSX } from 'preact';
import type { Span } from '../../core/document.ts';

interface Props<S extends Span> {
  readonly text: string;
  readonly spans: readonly S[];
  /** Wraps a span's text. By default it is highlighted. */
  readonly wrap?: (piece: string, span: S) => ComponentChildren;
}

/** A text without its blank lines, with some spans set apart. Where two overlap, the earlier keeps what they share. */
export function MarkedText<S extends Span>({ text, spans, wrap = highlight }: Props<S>): JSX.Element {
  const slice = (start: number, end?: number): string => text.slice(start, end).replace(/(?:\r?\n){2,}/g, '\n');
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(done, span.start);
    if (span.end <= start) continue;
    parts.push(slice(done, start), wrap(slice(start, span.end), span));
    done = span.end;
  }
  return <>{[...parts, slice(done)]}</>;
}

function highlight(piece: string): JSX.Element {
  return <mark>{piece}</mark>;
}
