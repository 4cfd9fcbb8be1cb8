// Figures as the terminal and the pages show them.
import type { Location } from '../core/document.ts';

const MOST_DECIMALS = 8;

export function percent(share: number): string {
  if (share > 0 && share < 1e-5) return '<0.001%';
  // Nearly all must not read as all.
  const rounded = share > 0.99 && share < 1 ? Math.floor(1000 * share) / 10 : Number((100 * share).toPrecision(2));
  return `${rounded}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** With as many decimals as it takes to differ from each of the figures that it is read beside. */
export function sigmas(z: number, ...beside: readonly number[]): string {
  const at = (value: number, decimals: number): number => Number(value.toFixed(decimals));
  const others = beside.filter((other) => at(other, MOST_DECIMALS) !== at(z, MOST_DECIMALS));
  let decimals = beside.length === 0 && z > 1.9 && z < 2 ? 2 : 1;
  while (others.some((other) => at(other, decimals) === at(z, decimals))) decimals++;
  return `${at(z, decimals)}σ`;
}

/** What follows a document's name in a citation. */
export function placeIn({ line, page, row, sheet, slide }: Location): string {
  if (page || slide) return page ? `, page ${page}` : `, slide ${slide}`;
  if (row) return `${sheet ? `, sheet ${sheet}` : ''}, row ${row}`;
  return line ? `:${line}` : '';
}
