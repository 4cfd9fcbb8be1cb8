type Cell = string | number | null;

/** Prints rows as a Markdown table, ready for the docs. Fractions get three decimals. */
export function printTable(title: string, rows: readonly Readonly<Record<string, Cell>>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const show = (cell: Cell | undefined): string =>
    typeof cell === 'number' && !Number.isInteger(cell) ? cell.toFixed(3) : String(cell ?? '');
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((name) => show(row[name])))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
