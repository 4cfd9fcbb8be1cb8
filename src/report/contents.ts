// What the command hands to the renderer. This is all that the Node code sees of this folder, whose types need the DOM.

import type { Audit } from '../collection/audit.ts';
import type { GateView } from '../collection/gate-view.ts';
import type { GateSummary } from '../collection/search/calibrate-index.ts';
import type { GateDemo } from '../evaluate/demo.ts';
import type { AnswersEvaluation, EvaluatedAnswer, GateEvaluation, RowError } from '../evaluate/result.ts';
import type { Noise } from '../gate/histogram.ts';
import type { GuardScores } from '../guard/compare-guards.ts';
import type { LeverageProfile } from '../guard/leverage-profile.ts';
import type { Comparison } from '../pipeline/ask.ts';
import type { VerifierCalibration } from '../pipeline/create-verifier.ts';

export interface ComparedQuestion extends Comparison {
  readonly id: string;
  /** Null for a bare vector. */
  readonly text: string | null;
  /** Null for a question that gets no plot of its own. */
  readonly view: GateView | null;
}

export interface Contents {
  readonly answers: Pick<AnswersEvaluation, 'rows' | 'errors'> &
    Partial<Pick<AnswersEvaluation, 'accuracy' | 'baselines' | 'warnings'>>;
  readonly verifierCalibration: {
    readonly calibration: VerifierCalibration;
    /** Checked with the new settings. */
    readonly rows: readonly EvaluatedAnswer[];
  };
  readonly gateCalibration: {
    readonly summary: GateSummary;
    readonly noise: Noise;
    readonly answerable: readonly {
      readonly text: string | null;
      readonly zScore: number;
      readonly answerProbability: number | null;
      readonly isRefused: boolean;
    }[];
  };
  readonly gateEvaluation: { readonly evaluation: GateEvaluation; readonly noise: Noise | null };
  readonly comparison: { readonly rows: readonly ComparedQuestion[]; readonly errors: readonly RowError[] };
  readonly audit: { readonly audit: Audit; readonly leverage: LeverageProfile | null };
  readonly gateDemo: GateDemo;
  readonly guardDemo: { readonly scores: readonly GuardScores[]; readonly leverage: LeverageProfile | null };
}

export interface Origin {
  /** The command's name, such as "verify". */
  readonly command: string;
  /** The file or source that it ran on. */
  readonly subject?: string;
  readonly version: string;
}

/** Gives a whole HTML file. */
export type RenderReport = <Kind extends keyof Contents>(
  kind: Kind,
  contents: Contents[Kind],
  origin: Origin,
) => string;
