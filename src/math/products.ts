/** A matrix in double precision, as its rows. */
export type Rows = readonly Float64Array[];

export function zeros(rows: number, columns: number): Float64Array[] {
  return Array.from({ length: rows }, () => new Float64Array(columns));
}

export function transpose(rows: readonly ArrayLike<number>[]): Float64Array[] {
  const columns = zeros(rows[0]?.length ?? 0, rows.length);
  for (const [i, row] of rows.entries()) {
    for (let j = 0; j < columns.length; j++) columns[j]![i] = row[j]!;
  }
  return columns;
}

/** target += factor × vector */
export function addScaled(target: Float64Array | Float32Array, factor: number, vector: ArrayLike<number>): void {
  for (let i = 0; i < target.length; i++) target[i]! += factor * vector[i]!;
}

export function difference(a: ArrayLike<number>, b: ArrayLike<number>): Float64Array {
  const result = new Float64Array(a);
  addScaled(result, -1, b);
  return result;
}

export function meanVector(vectors: readonly ArrayLike<number>[]): Float64Array {
  const total = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addScaled(total, 1, vector);
  return total.map((value) => value / vectors.length);
}

/**
 * Every dot product: `result[i][j] = left[i] · right[j]`. Put the longer list on the right, which is not copied whole.
 * Taking two rows by four makes eight products of six loads, which is about three times faster than one at a time.
 */
export function products(left: readonly ArrayLike<number>[], right: readonly ArrayLike<number>[]): Float64Array[] {
  const rows = left.map((row) => (row instanceof Float64Array ? row : new Float64Array(row)));
  const result = zeros(left.length, right.length);
  const block = zeros(4, right[0]?.length ?? 0);
  const sums = new Float64Array(8);
  for (let j = 0; j < right.length; j += 4) {
    const width = Math.min(4, right.length - j);
    for (let k = 0; k < width; k++) block[k]!.set(right[j + k]!);
    for (let i = 0; i < rows.length; i += 2) {
      const next = Math.min(i + 1, rows.length - 1);
      multiplyBlock(rows[i]!, rows[next]!, block, 0, rows[i]!.length, sums);
      for (let k = 0; k < width; k++) {
        result[i]![j + k] = sums[k]!;
        result[next]![j + k] = sums[4 + k]!;
      }
    }
  }
  return result;
}

/** Writes to `sums` the dot products of `a`, then of `b`, with four rows from `first` on, over `length` columns. */
export function multiplyBlock(
  a: Float64Array,
  b: Float64Array,
  rows: Rows,
  first: number,
  length: number,
  sums: Float64Array,
): void {
  const last = rows.length - 1;
  const w = rows[first]!;
  const x = rows[Math.min(first + 1, last)]!;
  const y = rows[Math.min(first + 2, last)]!;
  const z = rows[Math.min(first + 3, last)]!;
  let aw = 0;
  let ax = 0;
  let ay = 0;
  let az = 0;
  let bw = 0;
  let bx = 0;
  let by = 0;
  let bz = 0;
  for (let k = 0; k < length; k++) {
    const ak = a[k]!;
    const bk = b[k]!;
    const wk = w[k]!;
    const xk = x[k]!;
    const yk = y[k]!;
    const zk = z[k]!;
    aw += ak * wk;
    ax += ak * xk;
    ay += ak * yk;
    az += ak * zk;
    bw += bk * wk;
    bx += bk * xk;
    by += bk * yk;
    bz += bk * zk;
  }
  sums[0] = aw;
  sums[1] = ax;
  sums[2] = ay;
  sums[3] = az;
  sums[4] = bw;
  sums[5] = bx;
  sums[6] = by;
  sums[7] = bz;
}
