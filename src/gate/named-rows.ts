// A model loses its way in a grid of figures. It is shown the rows asked about, with their columns' names.
import { cellsOf, isProse, isRecord, namesRow, shortName } from '../text/tables.ts';
import { keywordsOf } from '../text/words.ts';

interface Shown {
  readonly body: string;
  readonly context: string;
}

export interface Narrowed extends Shown {
  /** Each row or sentence that is now worded otherwise, by its words before. */
  readonly reworded: ReadonlyMap<string, string>;
}

/** A passage with no row that the question names stays as it is. */
export function narrowToNamedRows(question: string, { body, context }: Shown): Narrowed {
  const asked = new Set(keywordsOf(question));
  const [lines, above] = [body.split('\n'), context.split('\n')];
  const isInGrid = (line = ''): boolean => line.startsWith('|');
  const reworded = new Map<string, string>();
  let header = isInGrid(lines[0]) ? above.filter(isInGrid) : [];
  const kept = lines.flatMap((line, at) => {
    if (!isInGrid(line)) header = [];
    else if (header.length === 0 || (lines[at - 1] === header.at(-1) && !cellsOf(line, '|')[0]?.text)) {
      header.push(line);
      return [];
    }
    if (!isInGrid(line) && !isRecord(line)) return line;
    if (!namesRow(asked, line) && !isProse(line)) return [];
    reworded.set(line, isInGrid(line) ? recordOf(header, line) : line);
    return reworded.get(line)!;
  });
  if (![...reworded.keys()].some((row) => namesRow(asked, row))) return { body, context, reworded: new Map() };
  return {
    body: kept.join('\n'),
    context: above
      .filter((line) => !isInGrid(line))
      .join('\n')
      .trimStart(),
    reworded,
  };
}

function recordOf(header: readonly string[], row: string): string {
  const names = header.map((line) => cellsOf(line, '|'));
  return cellsOf(row, '|')
    .map(({ text }, column) => {
      const name = names.flatMap((cells) => cells[column]?.text || []).join(' ');
      return name ? `${shortName(name)}: ${text}` : text;
    })
    .join('; ');
}
