// Which answer of a log to label next, and what the labels so far come to.
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import { checkLabels } from '../../verify/calibration/cross-validate.ts';
import type { ErrorBound } from '../../verify/calibration/thresholds.ts';
import type { Verification } from '../../verify/result.ts';
import type { Verifier } from '../../verify/verifier.ts';
import type { VerifierCalibration } from '../../verify/verify.ts';
import type { LabelledLogRow } from '../read-log.ts';
import { type ErrorRates, estimateErrorRates, type Strata, type Stratum } from './error-rates.ts';
import type { Label, LabelFile } from './label-file.ts';

export interface CheckedRow extends LabelledLogRow {
  /** Names the row by its content, since ids may repeat and lines may move. As a hash, it is also its lot in the draw. */
  readonly key: string;
  readonly answer: string;
  readonly verification: Verification;
}

export interface ReviewSummary extends Strata {
  /** Set aside, and counted in no rate. */
  readonly unsure: number;
  readonly rates: ErrorRates;
  readonly warnings: readonly string[];
}

export interface ReviewState extends ReviewSummary {
  readonly next: CheckedRow | null;
  /** The key of the answer that was labelled last. */
  readonly last: string | null;
  /** Why the labels are not yet enough to calibrate on. */
  readonly obstacle: string | null;
}

export interface Review {
  state(): ReviewState;
  label(key: string, label: Label | null): Promise<void>;
  calibrate(verifier: Verifier, options?: CallOptions): Promise<VerifierCalibration>;
}

interface Progress extends Stratum {
  readonly sample: readonly (CheckedRow & { readonly label: 0 | 1 })[];
  readonly unsure: number;
  readonly next: CheckedRow | undefined;
  /** Rows without a label whose lot comes before that of one with. */
  readonly overdue: number;
}

/** Draws flagged and passed answers by turns, each kind in a random order that a restart or a longer log keeps. */
export function createReview(log: readonly LabelledLogRow[], file: LabelFile, bound: ErrorBound = {}): Review {
  const rows = new Map(log.flatMap(checked).map((row) => [row.key, row]));
  const drawn = [...rows.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
  const strata = [true, false].map((isFlagged) =>
    drawn.filter(({ verification }) => (verification.verdict === 'ungrounded') === isFlagged),
  );
  const progress = (): [flagged: Progress, passed: Progress] => [
    progressOf(strata[0]!, file.labels),
    progressOf(strata[1]!, file.labels),
  ];

  return {
    state() {
      const [flagged, passed] = progress();
      const isFlaggedsTurn = flagged.labelled + flagged.unsure <= passed.labelled + passed.unsure;
      const overdue = flagged.overdue + passed.overdue;
      const warning = `${overdue} of the answers whose turn has come have no label, as when the log has grown. Until they do, the figures lean towards older traffic.`;
      return {
        flagged: countsOf(flagged),
        passed: countsOf(passed),
        unsure: flagged.unsure + passed.unsure,
        rates: estimateErrorRates({ flagged, passed }),
        warnings: overdue > 0 ? [warning] : [],
        next: (isFlaggedsTurn ? (flagged.next ?? passed.next) : (passed.next ?? flagged.next)) ?? null,
        last: [...file.labels.keys()].findLast((key) => rows.has(key)) ?? null,
        obstacle: obstacleOf([flagged, passed], bound),
      };
    },
    async label(key, label) {
      const row = rows.get(key);
      if (!row) throw new GroundwireError('NOT_FOUND', 'The log has no such answer. Load the page again.');
      await file.save({ key, id: row.id, label });
    },
    async calibrate(verifier, call) {
      const { sample, rowWeights } = weighed(progress(), bound);
      return verifier.calibrate(sample, { ...bound, ...call, rowWeights });
    },
  };
}

function checked(row: LabelledLogRow): CheckedRow[] {
  const { id, time, question, answer, verification } = row;
  if (answer === null || verification === null) return [];
  return [{ ...row, answer, verification, key: fingerprint([id, time, question, answer]) }];
}

/** A label in the log itself counts only once its row's turn has come, as those rows may have been picked by hand. */
function progressOf(rows: readonly CheckedRow[], labels: LabelFile['labels']): Progress {
  const isOpen = ({ key, label }: CheckedRow): boolean => !labels.has(key) && label === undefined;
  const turn = rows.findIndex(isOpen);
  const given = rows.map((row, place) => labels.get(row.key) ?? (turn < 0 || place < turn ? row.label : undefined));
  const sample = given.flatMap((label, place) => (label === 0 || label === 1 ? { ...rows[place]!, label } : []));
  const furthest = given.findLastIndex((label) => label !== undefined);
  return {
    total: rows.length,
    labelled: sample.length,
    unsupported: sample.filter(({ label }) => label === 1).length,
    sample,
    unsure: given.filter((label) => label === 'unsure').length,
    next: rows[turn],
    overdue: rows.slice(0, furthest + 1).filter(isOpen).length,
  };
}

function countsOf({ total, labelled, unsupported }: Stratum): Stratum {
  return { total, labelled, unsupported };
}

/** Each labelled answer stands for its share of its stratum. Throws if they are too few. */
function weighed(strata: readonly Progress[], bound: ErrorBound): { sample: Progress['sample']; rowWeights: number[] } {
  const rows = strata.flatMap(({ sample, total }) => sample.map((row) => ({ ...row, weight: total / sample.length })));
  checkLabels(rows, bound);
  if (strata.some(({ total, labelled }) => total > 0 && labelled === 0))
    throw new GroundwireError('INVALID_INPUT', 'Label both flagged and passed answers before calibrating.');
  return { sample: rows, rowWeights: rows.map(({ weight }) => weight) };
}

function obstacleOf(strata: readonly Progress[], bound: ErrorBound): string | null {
  try {
    weighed(strata, bound);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
