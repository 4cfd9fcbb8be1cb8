import { GroundwireError } from '../core/errors.ts';

/** A bare vector is known by its position in the list. */
export type VectorRow = ArrayLike<number> | { readonly id: string; readonly vector: ArrayLike<number> };

interface Rules {
  /** What the other vectors have. Left out, any dimension will do. */
  readonly dimensions?: number | undefined;
  /** The origin is an ordinary point to a covariance, though it has no cosine. */
  readonly allowZero?: boolean;
}

/** Refuses a vector that can't be ranked. `name` says whose it is, as in `document "leave.md"`. */
export function validateVector(vector: ArrayLike<number>, name: string, rules: Rules = {}): void {
  const problem = problemWith(vector, rules);
  if (problem) throw new GroundwireError('INVALID_INPUT', `The vector of ${name} ${problem}`);
}

function problemWith(vector: ArrayLike<number>, { dimensions, allowZero }: Rules): string | undefined {
  if (typeof vector !== 'object' || !vector?.length) return 'is missing or empty. Give an array of numbers.';
  if (dimensions !== undefined && vector.length !== dimensions) {
    return `has ${vector.length} dimensions where the others have ${dimensions}. Use one embedder for all of them.`;
  }
  let isZero = true;
  for (let i = 0; i < vector.length; i++) {
    const value = vector[i];
    // Vectors are stored in single precision, so that is where they must be finite and not zero.
    if (typeof value !== 'number' || !Number.isFinite(Math.fround(value))) {
      const shown = typeof value === 'string' ? `the text "${value}"` : String(value);
      return `holds ${shown} at position ${i}. Every value must be a finite 32-bit number.`;
    }
    if (Math.fround(value) !== 0) isZero = false;
  }
  return isZero && !allowZero ? 'is all zeros, so it has no direction. Embed it again or leave it out.' : undefined;
}

/** Validates every row, and parts ids from vectors. `noun` names a row in messages: "passage", "question". */
export function validateRows(
  rows: readonly VectorRow[],
  noun: string,
  rules: Rules = {},
): { ids: string[]; vectors: ArrayLike<number>[] } {
  if (!Array.isArray(rows)) throw new GroundwireError('INVALID_INPUT', `The ${noun}s must be an array of vectors.`);
  const ids: string[] = [];
  const vectors: ArrayLike<number>[] = [];
  for (const [position, row] of rows.entries()) {
    const { id = position, vector } = row?.length === undefined ? (row ?? {}) : { vector: row };
    validateVector(vector, `${noun} ${JSON.stringify(id)}`, {
      ...rules,
      dimensions: rules.dimensions ?? vectors[0]?.length,
    });
    ids.push(String(id));
    vectors.push(vector);
  }
  return { ids, vectors };
}
