import type { CallOptions } from '../core/call.ts';
import { isForeign } from '../text/language.ts';
import { trimSpan } from '../text/sentences.ts';
import { type CalibrationReport, calibrateWith } from './calibration/cross-validate.ts';
import { cgsLearner, claimsLearner, type Example, type Learner } from './calibration/learners.ts';
import type { ErrorBound } from './calibration/thresholds.ts';
import { type CgsModels, judgeByCgs, measureCgs } from './cgs/cgs.ts';
import type { ClaimChecker } from './checkers/checker.ts';
import type { VerifierConfig } from './config.ts';
import { examine } from './examine.ts';
import type { Case } from './input.ts';
import { judgeClaim } from './judge-claim.ts';
import { withMiscitations } from './miscitations.ts';
import { distrustOtherScripts } from './overrides.ts';
import { summarise, type Verification } from './result.ts';

type Cases = readonly Case[];
type Round<Result> = (cases: Cases, options: CallOptions) => Promise<Result[]>;
type ByClaims = { readonly config: Exclude<VerifierConfig, { method: 'cgs' }>; readonly checker: ClaimChecker };
type ByCgs = { readonly config: Extract<VerifierConfig, { method: 'cgs' }>; readonly models: CgsModels };

/** One way of verifying, with its settings and models. */
export type Method = ByClaims | ByCgs;

export interface VerifierCalibration extends CalibrationReport {
  /** Save it as JSON, and pass it to `createVerifier`. */
  readonly config: VerifierConfig;
}

/** Enough answers to fill the model's batches, and few enough to show progress and bound memory. */
const CASES_AT_ONCE = 16;

export async function verify(cases: Cases, method: Method, options: CallOptions): Promise<Verification[]> {
  const results = await inRounds(cases, options, (round, call) =>
    'checker' in method ? verifyClaims(round, method, call) : verifyByCgs(round, method, call),
  );
  const { language } = 'checker' in method ? method.checker : method.models;
  return language === 'English' ? results.map((result, index) => warnIfForeign(result, cases[index]!)) : results;
}

export async function calibrate(
  cases: readonly (Case & Omit<Example<unknown>, 'input'>)[],
  method: Method,
  options: CallOptions & ErrorBound,
): Promise<VerifierCalibration> {
  async function fit<Input, Settings extends { readonly threshold: number }>(
    learner: Learner<Input, Settings>,
    measure: Round<Input>,
  ): Promise<VerifierCalibration> {
    const examples = (await inRounds(cases, options, measure)).map((input, index) => ({ ...cases[index]!, input }));
    const { settings, ...report } = calibrateWith(learner, examples, options);
    return { config: { ...method.config, ...settings }, ...report };
  }
  return 'checker' in method
    ? fit(claimsLearner(method.config), (round, call) => examine(round, method.checker, call))
    : fit(cgsLearner(method.config), (round, call) => measureCgs(round, method.models, call));
}

async function verifyClaims(cases: Cases, { config, checker }: ByClaims, call: CallOptions): Promise<Verification[]> {
  const { method, threshold } = config;
  return (await examine(cases, checker, call)).map((found, index) => {
    const findings = checker.language === 'English' ? found.map(distrustOtherScripts) : found;
    const one = cases[index]!;
    const claims = findings.map((finding) => judgeClaim(one.answer, finding, config));
    return { ...summarise(withMiscitations(one, findings, claims)), method, threshold, cgs: null, warnings: [] };
  });
}

/** CGS judges the whole answer as one claim. */
async function verifyByCgs(cases: Cases, { config, models }: ByCgs, call: CallOptions): Promise<Verification[]> {
  const { method, threshold } = config;
  return (await measureCgs(cases, models, call)).map((signals, index) => {
    const { answer, passages } = cases[index]!;
    const { risk, reason, cgs, warnings } = judgeByCgs(signals, config);
    const verdict = risk >= threshold ? 'unsupported' : 'supported';
    const evidence = passages.map((text, passage) => ({ passage, start: 0, end: text.length }));
    const span = { text: answer.trim(), ...trimSpan(answer, 0, answer.length) };
    const claim = { ...span, verdict, risk, reason, decidedBy: 'checker', evidence, offending: [] } as const;
    return { ...summarise(claim.text ? [claim] : []), method, threshold, cgs, warnings };
  });
}

async function inRounds<Result>(cases: Cases, options: CallOptions, run: Round<Result>): Promise<Result[]> {
  const { signal, onProgress } = options;
  // The models' counts of each round would only flicker.
  const quiet: CallOptions = { signal, onProgress: (progress) => progress.isSetup && onProgress?.(progress) };
  const results: Result[] = [];
  for (let start = 0; start < cases.length; start += CASES_AT_ONCE) {
    signal?.throwIfAborted();
    const round = cases.slice(start, start + CASES_AT_ONCE);
    results.push(...(await run(round, cases.length > CASES_AT_ONCE ? quiet : options)));
    onProgress?.({ task: 'Checking answers', done: results.length, total: cases.length });
  }
  return results;
}

function warnIfForeign(verification: Verification, { answer, passages }: Case): Verification {
  if (!isForeign(answer) && !isForeign(passages.slice(0, 5).join(' '))) return verification;
  const advice = `Try ${verification.method === 'lexical' ? '--method claims with ' : ''}--entailer MoritzLaurer/mDeBERTa-v3-base-mnli-xnli, and calibrate it.`;
  const warning = `This text isn't in English, which is all that the default check knows, so its verdict is unreliable. ${advice}`;
  return { ...verification, warnings: [...verification.warnings, warning] };
}
