const PRECISION = 1e-15;

/** ln Γ(x) for x > 0: Stirling's series, after Γ(x + 1) = x Γ(x) has moved x to where the series is exact. */
function logGamma(x: number): number {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series;
}

/** P(χ² ≤ value), from the series P(a, x) = xᵃ e⁻ˣ Σ xᵏ / Γ(a + k + 1), whose terms are all positive. */
export function chiSquaredCdf(value: number, degrees: number): number {
  const shape = degrees / 2;
  const x = value / 2;
  if (x <= 0) return 0;
  // This far out the upper tail is lost in rounding, and the sum would overflow.
  if (x > shape + 10 * Math.sqrt(shape) + 40) return 1;
  let term = 1;
  let total = 1;
  for (let k = 1; term > total * PRECISION; k++) {
    term *= x / (shape + k);
    total += term;
  }
  return Math.min(1, total * Math.exp(shape * Math.log(x) - x - logGamma(shape + 1)));
}

/** The value that χ² stays below with the given probability, by bisection. */
export function chiSquaredQuantile(probability: number, degrees: number): number {
  if (probability >= 1) return Number.POSITIVE_INFINITY;
  let low = 0;
  let high = degrees;
  while (chiSquaredCdf(high, degrees) < probability) high *= 2;
  for (let step = 0; step < 80; step++) {
    const middle = (low + high) / 2;
    if (chiSquaredCdf(middle, degrees) < probability) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
