/** P(Z > z) for a standard normal Z, accurate far into the tail. */
export function upperTail(z: number): number {
  if (z < 0) return 1 - upperTail(-z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < 3) {
    // Φ(z) − ½ = φ(z) (z + z³/3 + z⁵/15 + …)
    let series = 0;
    for (let term = z, n = 3; term > 1e-17; term *= (z * z) / n, n += 2) series += term;
    return 0.5 - density * series;
  }
  // Laplace's continued fraction for φ(z) / P(Z > z).
  let fraction = z;
  for (let n = 80; n > 0; n--) fraction = z + n / fraction;
  return density / fraction;
}

/** The z whose upper tail is `p`, within ±38, where doubles end. */
export function zOfUpperTail(p: number): number {
  let [low, high] = [-38, 38];
  for (let step = 0; step < 52; step++) {
    const middle = (low + high) / 2;
    if (upperTail(middle) > p) low = middle;
    else high = middle;
  }
  return low;
}

/** The Kolmogorov–Smirnov test of a sample against a Gaussian, with Stephens's (1970) approximate p-value. */
export function kolmogorovSmirnov(
  values: ArrayLike<number>,
  mean: number,
  deviation: number,
): { statistic: number; pValue: number } {
  const n = values.length;
  let statistic = 0;
  for (const [rank, value] of Float64Array.from(values).sort().entries()) {
    const expected = upperTail((mean - value) / deviation);
    statistic = Math.max(statistic, expected - rank / n, (rank + 1) / n - expected);
  }
  const scaled = statistic * (Math.sqrt(n) + 0.12 + 0.11 / Math.sqrt(n));
  let pValue = 0;
  for (let k = 1; k <= 100; k++) pValue += 2 * (-1) ** (k - 1) * Math.exp(-2 * (k * scaled) ** 2);
  return { statistic, pValue: scaled < 0.2 ? 1 : Math.min(1, pValue) };
}
