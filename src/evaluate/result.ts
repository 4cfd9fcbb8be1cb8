import type { ErrorCode } from '../core/errors.ts';
import type { AnswerReport } from '../gate/answerability.ts';
import type { GateReport } from '../gate/decide.ts';
import type { Estimate, Metrics, ReliabilityBin, RocPoint } from '../math/metrics.ts';
import type { VerifyInput } from '../verify/input.ts';
import type { Verification } from '../verify/result.ts';

interface Evaluation<Row> {
  /** The rows that could be processed, in input order. Every figure is about these alone. */
  readonly rows: readonly Row[];
  /** The rows that could not. */
  readonly errors: readonly RowError[];
  /** How many results were kept from an earlier run. */
  readonly resumed: number;
  readonly warnings: readonly string[];
}

export interface RowError {
  readonly id: string;
  readonly error: { readonly code: ErrorCode; readonly message: string };
}

export interface EvaluatedAnswer extends Pick<VerifyInput, 'question' | 'answer' | 'context'> {
  readonly id: string;
  /** 1 when the context doesn't support the answer. */
  readonly label: 0 | 1 | null;
  readonly verification: Verification;
}

/** How well a risk tells unsupported answers from supported ones. */
export interface Accuracy {
  readonly metrics: Record<keyof Metrics, Estimate>;
  /** From (0, 0) to (1, 1). */
  readonly roc: readonly RocPoint[];
  readonly reliability: readonly ReliabilityBin[];
}

/** A shortcut that understands nothing. Labels that it predicts well say little about a verifier. */
export interface Baseline extends Accuracy {
  readonly name: 'word-overlap' | 'answer-length';
  /** The verifier's AUC less this one's, with the interval of that difference. */
  readonly verifierLead: Estimate;
}

export interface AnswersEvaluation extends Evaluation<EvaluatedAnswer> {
  readonly kind: 'answers';
  readonly method: Verification['method'];
  readonly threshold: number;
  readonly counts: {
    readonly answers: number;
    readonly ungrounded: number;
    readonly noClaims: number;
    readonly labelledUnsupported: number;
    readonly labelledSupported: number;
  };
  /** The share of answers flagged. Null when none could be checked. */
  readonly ungrounded: Estimate | null;
  /** The ten riskiest ungrounded answers, worst first. `row` indexes `rows`. */
  readonly worst: readonly { readonly row: number; readonly id: string; readonly risk: number }[];
  /** Over the labelled answers. Null, and `baselines` empty, unless both labels occur. */
  readonly accuracy: Accuracy | null;
  readonly baselines: readonly Baseline[];
}

/** What was passed on for a question: the document of each passage, best first. Empty for a refusal. */
export type Retrieved = readonly string[];

export interface EvaluatedQuestion
  extends Pick<GateReport, 'pValue' | 'zScore'>,
    Pick<AnswerReport, 'answerProbability'> {
  readonly id: string;
  /** Null for a bare vector. */
  readonly text: string | null;
  /** Empty for an unanswerable question. */
  readonly relevant: readonly string[];
  /** At the evaluation's sigma, like `retrieved`. */
  readonly hasEvidence: boolean;
  readonly retrieved: Retrieved;
  readonly topK: Retrieved;
}

/** A share is null when there are no questions of its kind. */
export interface GateRates {
  /** The share of answerable questions that passed. */
  readonly answerablePassed: Estimate | null;
  /** The share of unanswerable questions that passed. */
  readonly falseAlarms: Estimate | null;
  /** The mean share of an answerable question's relevant documents that were passed on. A refusal counts as 0. */
  readonly recall: Estimate | null;
  /** The share of answerable questions for which at least one was. */
  readonly hitRate: Estimate | null;
  /** The mean number of passages passed on, over all questions. */
  readonly passages: number;
}

export interface GateEvaluation extends Evaluation<EvaluatedQuestion> {
  readonly kind: 'gate';
  /** The gate that decided. */
  readonly method: GateReport['method'];
  /** Null with the gate off. */
  readonly sigma: number | null;
  /** The probability of an answer that is demanded. Null with the answerability model off. */
  readonly answerThreshold: number | null;
  /** The most passages passed on, by the gate and by top-k alike. */
  readonly k: number;
  readonly counts: { readonly questions: number; readonly answerable: number; readonly unanswerable: number };
  /** At `sigma`. */
  readonly gated: GateRates;
  /** The k nearest passages, with no guard, reranker or gate. */
  readonly topK: GateRates;
  /** From 0 to 4 by halves, and at `sigma`, in rising order. Empty with the gate off. */
  readonly bySigma: readonly (GateRates & { readonly sigma: number })[];
  /** At `sigma`: from 0 to 0.7 by tenths, and at `answerThreshold`, rising. Empty without the model or the calibrated gate. */
  readonly byAnswerThreshold: readonly (Pick<GateRates, 'answerablePassed' | 'falseAlarms'> & {
    readonly answerThreshold: number;
  })[];
}
