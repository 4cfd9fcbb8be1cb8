// A Hadamard rotation, which spreads each channel evenly over its group and keeps all dot products.

/** Channels in a group. Rotating costs this many float32 products a channel. */
export const ROTATED = 32;

/** Rotates each group of values, in place. */
export function rotate(values: Float32Array): Float32Array {
  for (let half = 1; half < ROTATED; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const first = values[i]!;
        const second = values[i + half]!;
        values[i] = (first + second) * Math.SQRT1_2;
        values[i + half] = (first - second) * Math.SQRT1_2;
      }
    }
  }
  return values;
}

/** What a group is multiplied by, to the same effect. */
export function rotationMatrix(): Float32Array {
  return rotate(Float32Array.from({ length: ROTATED ** 2 }, (_, i) => Number(i % (ROTATED + 1) === 0)));
}
