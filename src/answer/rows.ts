// The rows of a table that a question asks about. A row's name is matched exactly: to a model, 2016 is much like 2021.
import { endOfRun, headerOf, startOfRun } from '../text/governors.ts';
import { plainText } from '../text/markup.ts';
import { isProse, namesRow } from '../text/tables.ts';
import { overlap, piecesIn, type Quotable, type QuoteSource, sliceOf, stemsIn } from './quote-source.ts';

/** Each is compared with each. Far fewer fit in a quotation. */
const MOST_ROWS = 1000;
/** Words that more rows than this share single out none of them. */
const FEW_ROWS = 3;

/** `marked` are the pieces that seem to answer. With no row among them or in the question, the whole table answers. */
export function rowsAskedAbout(source: QuoteSource, index: number, marked: readonly Quotable[]): Quotable[] {
  const rows = rowsOfTable(source, index).map((row) => ({
    row,
    words: plainText(sliceOf(source.text, row)),
    shared: new Set(stemsIn(source, row).filter((stem) => source.asked.has(stem))),
  }));
  const named = rows.filter(({ words }) => namesRow(source.asked, words)).slice(0, MOST_ROWS);
  const byModel = marked.flatMap((piece) => rows.filter(({ row }) => overlap(piece, row)));
  if (named.length > 0) {
    // "Pro Plus" doesn't ask about Pro, nor "Leeds in May" about Leeds in June.
    const stands = ({ shared }: (typeof rows)[number]): boolean =>
      !named.some((other) => other.shared.size > shared.size && [...shared].every((stem) => other.shared.has(stem)));
    const best = byModel.slice(0, 1).filter((one) => stands(one) || isProse(one.words));
    return [...best, ...named.filter(stands)].map(({ row }) => row);
  }
  const most = rows.reduce((size, { shared }) => Math.max(size, shared.size), 0);
  const closest = rows.filter(({ shared }) => shared.size === most);
  const chosen = [...byModel, ...(closest.length <= FEW_ROWS && closest.length < rows.length ? closest : [])];
  return (chosen.length > 0 ? chosen : closest).map(({ row }) => row);
}

function rowsOfTable(source: QuoteSource, index: number): Quotable[] {
  const { text, blocks } = source;
  const header = headerOf(text, blocks[index]!);
  if (header) return piecesIn(source, index).filter(({ start }) => start >= header.end);
  const first = startOfRun(text, blocks, index);
  return blocks.slice(first, endOfRun(text, blocks, index) + 1).flatMap((_, at) => piecesIn(source, first + at));
}
