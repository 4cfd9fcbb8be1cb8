import type { ComponentChildren, JSX } from 'preact';
import type { Span } from '../../core/document.ts';
import { piecesOf, shift, splitBlocks } from '../../text/blocks.ts';
import { cellsOf, isRule } from '../../text/tables.ts';

interface Props<S extends Span> {
  readonly text: string;
  readonly spans: readonly S[];
  /** Wraps a span's text, or the part of it that is in one cell. By default it is highlighted. */
  readonly wrap?: (piece: string, span: S) => ComponentChildren;
}

interface Grid extends Span {
  readonly header: readonly Span[] | undefined;
  readonly rows: readonly (readonly Span[])[];
}

/**
 * A text without its blank lines, with its Markdown tables drawn and some spans set apart. Where two overlap, the
 * earlier keeps what they share. A table can't stand in a `<p>`.
 */
export function MarkedText<S extends Span>({ text, spans, wrap = highlight }: Props<S>): JSX.Element {
  const slice = (start: number, end: number): string => text.slice(start, end).replace(/(?:\r?\n){2,}/g, '\n');
  const inOrder = spans.toSorted((a, b) => a.start - b.start);
  const marked = (range: Span): ComponentChildren[] => {
    const parts: ComponentChildren[] = [];
    let done = range.start;
    for (const span of inOrder) {
      const [start, end] = [Math.max(done, span.start), Math.min(range.end, span.end)];
      if (end <= start) continue;
      parts.push(slice(done, start), wrap(slice(start, end), span));
      done = end;
    }
    return [...parts, slice(done, range.end)];
  };

  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const grid of gridsOf(text)) {
    parts.push(marked({ start: done, end: grid.start }), <DrawnGrid grid={grid} marked={marked} />);
    done = text.length - text.slice(grid.end).trimStart().length;
  }
  return <>{[...parts, marked({ start: done, end: text.length })]}</>;
}

function highlight(piece: string): JSX.Element {
  return <mark>{piece}</mark>;
}

/** A passage or a claim may hold rows without their header. */
function gridsOf(text: string): Grid[] {
  const blocks = text.includes('|') ? splitBlocks(text, { frontMatter: false }) : [];
  return blocks.flatMap((block) => {
    if (block.kind !== 'table') return [];
    const lines = piecesOf(text, block).map(({ start, end }) => ({ start, line: text.slice(start, end) }));
    const rows = lines.map(({ start, line }) => cellsOf(line, '|').map((cell) => shift(cell, start)));
    if (lines[1] && isRule(lines[1].line)) return { ...block, header: rows[0], rows: rows.slice(2) };
    return rows.every((cells) => cells.length > 1) ? { ...block, header: undefined, rows } : [];
  });
}

function DrawnGrid({ grid, marked }: { grid: Grid; marked(cell: Span): ComponentChildren }): JSX.Element {
  const rowOf = (cells: readonly Span[], Cell: 'th' | 'td'): JSX.Element => (
    <tr>
      {cells.map((cell) => (
        <Cell key={cell.start}>{marked(cell)}</Cell>
      ))}
    </tr>
  );
  return (
    <div class="grid">
      <table>
        {grid.header && <thead>{rowOf(grid.header, 'th')}</thead>}
        <tbody>{grid.rows.map((cells) => rowOf(cells, 'td'))}</tbody>
      </table>
    </div>
  );
}
