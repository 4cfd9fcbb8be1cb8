import type { Document, Location } from '../core/document.ts';

/** Where a person finds the text at `offset`. */
export function locate(document: Pick<Document, 'text' | 'landmarks'>, offset: number): Location {
  const landmark = document.landmarks?.findLast(({ start }) => start <= offset);
  if (!landmark) return { line: document.text.slice(0, offset).split('\n').length };
  const { start, lines, ...location } = landmark;
  const [, line] = lines?.findLast(([from]) => start + from <= offset) ?? [];
  return line ? { ...location, line } : location;
}
