import { GroundwireError } from '../../core/errors.ts';
import { type Estimate, estimateMetrics, type Metrics, type Outcome } from '../../math/metrics.ts';
import { sample, seededRandom } from '../../math/random.ts';
import type { Example, Learner } from './learners.ts';
import { conformalThreshold, demandReachable, type ErrorBound, neededFor, roomForErrors } from './thresholds.ts';

export interface CalibrationReport {
  readonly rows: number;
  /** How many are labelled 1, unsupported. */
  readonly unsupported: number;
  /** With the settings that the verifier had. */
  readonly before: Record<keyof Metrics, Estimate>;
  /** Cross-validated: each row is judged by settings fitted without its group. */
  readonly after: Record<keyof Metrics, Estimate>;
  readonly warnings: readonly string[];
}

const MIN_ROWS = 50;
const MIN_PER_CLASS = 5;
const FOLDS = 5;

/** Checks the labels before any model has been run. */
export function checkLabels(rows: readonly Pick<Outcome, 'label' | 'weight'>[], bound: ErrorBound): void {
  const refuse = (message: string): never => {
    throw new GroundwireError('INVALID_INPUT', message);
  };
  const count = (label: number): number => rows.filter((row) => row.label === label).length;
  const name = (label: number): string => `labelled ${label ? '1 (unsupported)' : '0 (supported)'}`;
  for (const label of [0, 1]) {
    if (rows.length > 0 && count(label) === rows.length)
      refuse(`Every row is ${name(label)}. Calibration needs both classes.`);
  }
  if (rows.length < MIN_ROWS)
    refuse(`${rows.length} labelled rows are too few to calibrate on: give at least ${MIN_ROWS}.`);
  for (const label of [0, 1]) {
    if (count(label) < MIN_PER_CLASS)
      refuse(`Only ${count(label)} rows are ${name(label)}: give at least ${MIN_PER_CLASS}.`);
  }
  if (!isBounded(bound)) return;
  const needed = neededFor(bound);
  if (count(needed.label) < needed.count) {
    refuse(
      `${count(needed.label)} rows ${name(needed.label)} are too few to guarantee that rate: give at least ${needed.count}.`,
    );
  }
  if (roomForErrors(rows, bound) < 0)
    refuse('Some rows stand for so many answers that this rate cannot be guaranteed: label more, or loosen it.');
}

export function calibrateWith<Input, Settings extends { readonly threshold: number }>(
  learner: Learner<Input, Settings>,
  examples: readonly Example<Input>[],
  bound: ErrorBound,
): CalibrationReport & { readonly settings: Settings } {
  const judged = (settings: Settings, { input, label, weight }: Example<Input>): Outcome => {
    const risk = learner.riskOf(settings, input);
    return { label, weight, risk, flagged: risk >= settings.threshold };
  };
  const groups = groupsOf(examples);
  const after: Outcome[][] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const { settings } = train(
      learner,
      groups.filter((_, index) => index % FOLDS !== fold),
      bound,
    );
    for (let index = fold; index < groups.length; index += FOLDS)
      after.push(groups[index]!.map((row) => judged(settings, row)));
  }
  const { settings, refitted } = train(learner, groups, bound);
  if (isBounded(bound)) demandReachable(settings.threshold);

  const before = estimateMetrics(
    groups.map((group) => group.map((row) => judged(learner.start, row))),
    seededRandom(0),
  );
  const warnings = reversalWarnings(before.auc);
  if (!refitted)
    warnings.push('The rows are too few to both refit and bound the error, so all of them went to the threshold.');
  const unsupported = examples.filter(({ label }) => label === 1).length;
  return {
    settings,
    rows: examples.length,
    unsupported,
    before,
    after: estimateMetrics(after, seededRandom(0)),
    warnings,
  };
}

export function reversalWarnings(auc: Estimate): string[] {
  if (auc.high >= 0.5) return [];
  return ['The labels look reversed: answers labelled 1 have the lower risk. Label 1 must mean unsupported.'];
}

function isBounded({ maxMissRate, maxFalseFlags }: ErrorBound): boolean {
  return (maxMissRate ?? maxFalseFlags) !== undefined;
}

/** Shuffled, then ordered by label, so that dealing them out spreads both classes. Too few groups are taken apart. */
export function groupsOf<Input>(examples: readonly Example<Input>[]): Example<Input>[][] {
  const byName = new Map<string, Example<Input>[]>();
  for (const example of examples) {
    if (!byName.has(example.group)) byName.set(example.group, []);
    byName.get(example.group)!.push(example);
  }
  const groups = byName.size >= FOLDS ? [...byName.values()] : examples.map((example) => [example]);
  const share = (group: readonly Example<Input>[]): number => group.filter(({ label }) => label).length / group.length;
  return sample(groups, groups.length, seededRandom(0)).sort((a, b) => share(a) - share(b));
}

/** A conformal threshold must come from rows that the weights never saw: half of them, or all when that is too few. */
function train<Input, Settings extends { readonly threshold: number }>(
  learner: Learner<Input, Settings>,
  groups: readonly Example<Input>[][],
  bound: ErrorBound,
): { settings: Settings; refitted: boolean } {
  const hasBoth = (rows: readonly Example<Input>[]): boolean => new Set(rows.map(({ label }) => label)).size === 2;
  const all = groups.flat();
  if (!hasBoth(all)) return { settings: learner.start, refitted: false };
  if (!isBounded(bound)) return { settings: learner.fit(all), refitted: true };
  const [fitting, heldOut] = [0, 1].map((half) => groups.filter((_, index) => index % 2 === half).flat()) as [
    Example<Input>[],
    Example<Input>[],
  ];
  const refitted = hasBoth(fitting) && heldOut.length > 0 && roomForErrors(heldOut, bound) >= 0;
  const settings = refitted ? learner.fit(fitting) : learner.start;
  // A claim that a rule flags at any threshold has to count as flagged at the one to be chosen.
  const risks = (refitted ? heldOut : all).map(({ input, label, weight }) => ({
    label,
    weight,
    risk: learner.riskOf({ ...settings, threshold: 1 }, input),
  }));
  return { settings: { ...settings, threshold: conformalThreshold(risks, bound) }, refitted };
}
