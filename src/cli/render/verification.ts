import type { Estimate } from '../../math/metrics.ts';
import type { VerifierCalibration } from '../../pipeline/create-verifier.ts';
import { describeMiscitation } from '../../verify/citations/describe.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { ClaimResult, Verification } from '../../verify/result.ts';
import { excerpt, safe, styled } from '../terminal.ts';
import { counted, indent, table } from './format.ts';

const LONGEST_CLAIM = 300;

/** With `brief`, the claims that call for no remark are left out. */
export function renderVerification(result: Verification, input: VerifyInput, brief: boolean): string {
  const { verdict, risk, threshold, method, claims } = result;
  if (verdict === 'no-claims') return `${styled('bold', 'No claims.')} The answer asserts nothing to check.`;
  const failed = claims.filter((claim) => claim.verdict !== 'supported');
  const summary =
    verdict === 'grounded'
      ? `${styled('green', 'Grounded.')} ${counted(claims.length, 'claim')} checked`
      : `${styled('red', 'Ungrounded.')} ${failed.length} of ${counted(claims.length, 'claim')} not backed`;
  const heading = `${summary} ${styled('dim', `(risk ${risk.toFixed(2)}, threshold ${threshold.toFixed(2)}, method ${method})`)}`;
  return [
    heading,
    ...claims
      .filter((claim) => !brief || claim.verdict !== 'supported' || claim.miscitations || claim.disputedBy)
      .map((claim) => indent(renderClaim(claim, input, method === 'cgs'))),
  ].join('\n');
}

function renderClaim(claim: ClaimResult, { context }: VerifyInput, isCgs: boolean): string {
  const text = excerpt(claim.text, LONGEST_CLAIM);
  const notes = (claim.miscitations ?? []).map(
    (one) => `  ${styled('yellow', 'miscited:')} ${safe(describeMiscitation(claim, one))}`,
  );
  if (claim.verdict === 'supported')
    return [
      `${styled('green', '✓')} ${text}`,
      ...(isCgs || claim.disputedBy ? [`  ${excerpt(claim.reason, 400)}`] : []),
      ...notes,
    ].join('\n');
  const lines = [`${styled('red', '✗')} ${withFaultsMarked(claim)}`, `  ${claim.verdict}: ${safe(claim.reason)}`];
  const [evidence] = claim.evidence;
  if (evidence && !isCgs) {
    const passage = [context].flat()[evidence.passage]!;
    const source = (typeof passage === 'string' ? passage : passage.text).slice(evidence.start, evidence.end);
    lines.push(styled('dim', `  nearest evidence: ${excerpt(source, 200)}`));
  }
  return [...lines, ...notes].join('\n');
}

/** Without colour, the reason quotes the same words. */
function withFaultsMarked({ text, start, offending }: ClaimResult): string {
  if (text.length > LONGEST_CLAIM) return excerpt(text, LONGEST_CLAIM);
  const cuts = [0, ...offending.flatMap((span) => [span.start - start, span.end - start])];
  const parts = cuts.map((cut, index) => safe(text.slice(cut, cuts[index + 1]).replace(/\s+/g, ' ')));
  return parts.map((part, index) => (index % 2 === 1 ? styled('red', part) : part)).join('');
}

export const METRICS = {
  auc: 'AUC',
  balancedAccuracy: 'Balanced accuracy',
  f1: 'F1',
  missRate: 'Unsupported answers missed',
  falseFlagRate: 'Supported answers flagged',
  calibrationError: 'Calibration error',
} as const;

export function renderEstimate({ value, low, high }: Estimate): string {
  return `${value.toFixed(2)} (${low.toFixed(2)}–${high.toFixed(2)})`;
}

export function renderCalibration({ rows, unsupported, before, after, config }: VerifierCalibration): string {
  const figures = Object.entries(METRICS).map(([key, name]) => [
    name,
    ...[before, after].map((metrics) => renderEstimate(metrics[key as keyof typeof METRICS])),
  ]);
  const weights =
    config.method === 'cgs'
      ? `, direction ${config.direction}, weights ${Object.values(config.weights).join(', ')}`
      : '';
  return [
    `${counted(rows, 'row')}, ${unsupported} of them read as unsupported (label 1, true or "hallucinated").`,
    table(['With 95% intervals', 'Before', 'After, cross-validated'], figures),
    `Method ${config.method}, threshold ${config.threshold.toFixed(3)}${weights}.`,
  ].join('\n\n');
}
