import { coordinates } from '../math/components.ts';
import { centreOf, fitEllipsoid, varianceFloors } from '../math/ellipsoid.ts';
import { addScaled, difference, products, type Rows, transpose } from '../math/products.ts';
import { dot } from '../math/vectors.ts';

/** A plane with a group on its far side: the rows x with `weights · x > threshold`. */
export interface Split {
  readonly weights: Float64Array;
  readonly threshold: number;
  /** The distance between the two sides' means, in standard deviations within a side. */
  readonly separation: number;
}

interface Cut extends Split {
  readonly members: readonly number[];
}

interface Climber {
  readonly direction: Float64Array;
  /** The size and separation of its last cut. */
  readonly size: number;
  readonly separation: number;
}

const BINS = 256;
const LEADING_AXES = 4;
/** Wide starts cost more and soon meet, so only the first few starts are also tried wide. */
const WIDE_STARTS = 8;
const MAX_STEPS = 16;
const MAX_SHARE = 0.6;
/** Cuts that share more of their members than this have found the same group. */
const SAME_GROUP = 0.5;

/**
 * Finds groups of at least `minimumSize` rows that stand apart along one direction, best separated first.
 * From each start, a point, it alternates between the best cut along a direction and the far side's mean as the
 * next direction. The rows are whitened first, so that a direction of little variance counts as much as any other.
 */
export function findSplits(rows: Rows, starts: Rows, minimumSize: number): Split[] {
  if (rows.length < 2 * minimumSize) return [];
  const { location, whitening } = fitEllipsoid(rows, varianceFloors(rows));
  const whiten = (points: Rows): Float64Array[] =>
    coordinates(
      points.map((point) => difference(point, location)),
      whitening,
    );
  const points = whiten(rows);
  const directions = [skewOf(points), ...whiten(starts)];
  // A large group adds so much variance that it lies near a leading axis, when the axes are principal ones.
  const leadingAxes = Array.from({ length: Math.min(LEADING_AXES, location.length) }, (_, axis) =>
    [1, -1].map((sign) => location.map((_, i) => (i === axis ? sign : 0))),
  ).flat();
  const climbers = [
    ...directions.map((direction) => ({ direction, size: minimumSize, separation: 0 })),
    ...[...leadingAxes, ...directions.slice(0, WIDE_STARTS)].map((direction) => ({
      direction,
      size: rows.length,
      separation: 0,
    })),
  ];
  const cuts = climb(points, climbers, minimumSize);

  const distinct: Cut[] = [];
  for (const cut of cuts.sort((a, b) => b.separation - a.separation)) {
    const members = new Set(cut.members);
    const repeats = (other: Cut): boolean =>
      other.members.filter((row) => members.has(row)).length >
      SAME_GROUP * Math.max(members.size, other.members.length);
    if (!distinct.some(repeats)) distinct.push(cut);
  }
  const unwhitening = transpose(whitening);
  return distinct.map(({ weights: whitened, threshold, separation }) => {
    const weights = products([whitened], unwhitening)[0]!;
    return { weights, threshold: threshold + dot(weights, location), separation };
  });
}

/** Σ |x|² x points at a lopsided group even when no start lies in it. */
function skewOf(points: Rows): Float64Array {
  const skew = new Float64Array(points[0]!.length);
  for (const point of points) addScaled(skew, dot(point, point), point);
  return skew;
}

/**
 * All starts advance together, since one large product is much faster than many small ones. A group may only double
 * at each step. Narrow starts find small groups, which a wide one would merge for good; wide starts find large ones.
 */
function climb(points: Rows, starts: readonly Climber[], minimumSize: number): Cut[] {
  const finished: Cut[] = [];
  const largest = Math.min(Math.floor(MAX_SHARE * points.length), points.length - minimumSize);
  let climbers = starts;
  for (let step = 1; climbers.length > 0; step++) {
    const positions = products(
      climbers.map(({ direction }) => direction),
      points,
    );
    const visited = new Set<number>();
    climbers = climbers.flatMap(({ direction, size, separation }, climber) => {
      const cut = bestCut(direction, positions[climber]!, minimumSize, Math.min(2 * size, largest));
      if (!cut) return [];
      // Climbers that have met would go the rest of the way together.
      const fingerprint = cut.members.reduce((hash, row) => (Math.imul(hash, 31) + row) | 0, 1);
      if (visited.has(fingerprint)) return [];
      visited.add(fingerprint);
      const hasSettled = cut.members.length === size && Math.abs(cut.separation - separation) < 0.01 * separation;
      if (hasSettled || step === MAX_STEPS) {
        finished.push(cut);
        return [];
      }
      const next = centreOf(cut.members.map((row) => points[row]!));
      return [{ direction: next, size: cut.members.length, separation: cut.separation }];
    });
  }
  return finished;
}

/** Cuts off the top rows where that leaves the least variance within the two sides (Otsu's rule). */
function bestCut(weights: Float64Array, positions: Float64Array, smallest: number, largest: number): Cut | undefined {
  const count = positions.length;
  const { high, width, sizes, totals } = histogram(positions);
  let best = { size: 0, between: 0, firstEdge: 0, lastEdge: 0 };
  let size = 0;
  let total = 0;
  for (let bin = 0; bin < BINS && size + sizes[bin]! <= largest; bin++) {
    size += sizes[bin]!;
    total += totals[bin]!;
    // The variance between the sides takes this form because the positions have mean zero.
    const between = (total * total) / (size * (count - size));
    if (size === best.size) best.lastEdge = bin + 1;
    else if (size >= smallest && between > best.between)
      best = { size, between, firstEdge: bin + 1, lastEdge: bin + 1 };
  }
  if (best.size === 0) return undefined;

  const share = best.size / count;
  const within = Math.max(dot(positions, positions) / count - best.between, 1e-12 * best.between);
  const threshold = high - (width * (best.firstEdge + best.lastEdge)) / 2;
  const members: number[] = [];
  for (let row = 0; row < count; row++) if (positions[row]! > threshold) members.push(row);
  return { weights, threshold, separation: Math.sqrt(best.between / (share * (1 - share)) / within), members };
}

/** The number and the sum of the positions in each bin, from the highest down. It saves sorting them. */
function histogram(positions: Float64Array): { high: number; width: number; sizes: Int32Array; totals: Float64Array } {
  let low = 0;
  let high = 0;
  for (let row = 0; row < positions.length; row++) {
    if (positions[row]! < low) low = positions[row]!;
    if (positions[row]! > high) high = positions[row]!;
  }
  const width = (high - low) / (BINS - 1) || 1;
  const sizes = new Int32Array(BINS);
  const totals = new Float64Array(BINS);
  for (let row = 0; row < positions.length; row++) {
    const bin = Math.floor((high - positions[row]!) / width);
    sizes[bin]!++;
    totals[bin]! += positions[row]!;
  }
  return { high, width, sizes, totals };
}
