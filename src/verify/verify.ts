import type { CallOptions } from '../core/call.ts';
import type { Embedder, Entailer } from '../core/models.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { type ScorerOptions, tokenConfidence } from '../pipeline/cgs-scorer.ts';
import { isForeign, isLatin } from '../text/language.ts';
import { type CalibrationReport, calibrateWith } from './calibration/cross-validate.ts';
import { cgsLearner, claimsLearner, type Example, type Learner } from './calibration/learners.ts';
import type { ErrorBound } from './calibration/thresholds.ts';
import { cgsSignals, judgeByCgs } from './cgs/cgs.ts';
import type { VerifierConfig } from './config.ts';
import { type Case, examine, type Finding } from './examine.ts';
import { judgeClaim } from './judge-claim.ts';
import { summarise, type Verification } from './result.ts';

export type LabelledCase = Case & Omit<Example<unknown>, 'input'>;

/** One way of verifying, with its settings and models. */
export interface Method {
  verify(cases: readonly Case[], options: CallOptions): Promise<Verification[]>;
  calibrate(
    cases: readonly LabelledCase[],
    options: CallOptions & ErrorBound,
  ): Promise<CalibrationReport & { config: VerifierConfig }>;
}

/** Enough answers to fill the model's batches, and few enough to show progress and bound memory. */
const CASES_AT_ONCE = 16;
const ENGLISH_ONLY: readonly (string | undefined)[] = [
  DEFAULT_MODELS.entailer,
  DEFAULT_MODELS['cgs-entailer'],
  undefined,
];

export function methodOf(
  config: VerifierConfig,
  models: { readonly embedder: Embedder; readonly entailer: Entailer } & ScorerOptions,
): Method {
  if (config.method === 'cgs') {
    const confidenceOf = tokenConfidence(config.mode, models);
    return combine(
      config,
      cgsLearner(config),
      (cases, options) => cgsSignals(cases, { ...models, confidenceOf }, options),
      (one, signals) => judgeByCgs(one, signals, config),
    );
  }
  const { method, threshold } = config;
  const judge = ({ answer }: Case, findings: readonly Finding[]): Verification => {
    const claims = findings.map((finding) =>
      judgeClaim(answer, ENGLISH_ONLY.includes(config.entailer) ? unreadable(finding) : finding, config),
    );
    return { ...summarise(claims), method, threshold, cgs: null, warnings: [] };
  };
  return combine(
    config,
    claimsLearner(config),
    (cases, options) => examine(cases, method === 'claims' ? models.entailer : undefined, options),
    judge,
  );
}

/** An English model can't vouch for new words in another script, though it often says that it can. */
function unreadable(finding: Finding): Finding {
  if (finding.kind !== 'weighed' || isLatin(finding.claim.statement)) return finding;
  return finding.comparison.words.some(({ isMissing }) => isMissing)
    ? { ...finding, isPlainlyUnbacked: true }
    : finding;
}

function combine<Input, Settings extends { readonly threshold: number }>(
  config: VerifierConfig,
  learner: Learner<Input, Settings>,
  measure: (cases: readonly Case[], options: CallOptions) => Promise<Input[]>,
  judge: (one: Case, input: Input) => Verification,
): Method {
  const inTurn = async <T>(
    cases: readonly Case[],
    options: CallOptions,
    use: (input: Input, index: number) => T,
  ): Promise<T[]> => {
    const results: T[] = [];
    const { signal, onProgress } = options;
    // Downloads are passed on; the models' counts of each round would only flicker.
    const quiet: CallOptions = {
      signal,
      onProgress: (progress) => progress.isSetup && onProgress?.(progress),
    };
    for (let start = 0; start < cases.length; start += CASES_AT_ONCE) {
      signal?.throwIfAborted();
      const inputs = await measure(
        cases.slice(start, start + CASES_AT_ONCE),
        cases.length > CASES_AT_ONCE ? quiet : options,
      );
      results.push(...inputs.map((input, index) => use(input, start + index)));
      onProgress?.({ task: 'Checking answers', done: results.length, total: cases.length });
    }
    return results;
  };
  return {
    verify: (cases, options) =>
      inTurn(cases, options, (input, index) => withLanguageWarning(judge(cases[index]!, input), cases[index]!, config)),
    async calibrate(cases, options) {
      const examples = await inTurn(cases, options, (input, index) => ({
        input,
        label: cases[index]!.label,
        group: cases[index]!.group,
      }));
      const { settings, ...report } = calibrateWith(learner, examples, options);
      return { config: { ...config, ...settings }, ...report };
    },
  };
}

function withLanguageWarning(
  verification: Verification,
  { answer, passages }: Case,
  config: VerifierConfig,
): Verification {
  if (!ENGLISH_ONLY.includes(config.entailer) || !(isForeign(answer) || isForeign(passages.slice(0, 5).join(' '))))
    return verification;
  const advice = `Try ${config.method === 'lexical' ? '--method claims with ' : ''}--entailer MoritzLaurer/mDeBERTa-v3-base-mnli-xnli, and calibrate it.`;
  const warning = `This text isn't in English, which is all that the default check knows, so its verdict is unreliable. ${advice}`;
  return { ...verification, warnings: [...verification.warnings, warning] };
}
