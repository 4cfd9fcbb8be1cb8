// Figures as the terminal and the pages show them.
export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function sigmas(z: number): string {
  return `${Number(z.toFixed(z > 1.9 && z < 2 ? 2 : 1))}σ`;
}
