// Figures as the terminal and the pages show them.
export function percent(share: number): string {
  // Nearly all must not read as all.
  const rounded = share > 0.99 && share < 1 ? Math.floor(1000 * share) / 10 : Number((100 * share).toPrecision(2));
  return `${rounded}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function sigmas(z: number): string {
  return `${Number(z.toFixed(z > 1.9 && z < 2 ? 2 : 1))}σ`;
}
