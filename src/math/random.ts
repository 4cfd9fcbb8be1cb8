/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** A 32-bit counter passed through MurmurHash3's finaliser: small, fast and the same on every platform. */
export function seededRandom(seed: number): Random {
  let counter = Math.imul(seed | 0, 0x2c1b3c6d) ^ 0x5bd1e995;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function randomIndex(random: Random, length: number): number {
  return Math.floor(random() * length);
}

/** A standard normal draw, by the Box–Muller transform. */
export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Up to `count` of the items, without replacement, in random order. A larger sample begins with the smaller one. */
export function sample<T>(items: readonly T[], count: number, random: Random): T[] {
  const pool = [...items];
  const size = Math.min(count, pool.length);
  for (let i = 0; i < size; i++) {
    const j = i + randomIndex(random, pool.length - i);
    [pool[i], pool[j]] = [pool[j]!, pool[i]!];
  }
  return pool.slice(0, size);
}
