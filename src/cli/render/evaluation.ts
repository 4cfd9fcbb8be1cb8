import type { AnswersEvaluation, EvaluatedQuestion, GateEvaluation, GateRates } from '../../evaluate/result.ts';
import type { Estimate } from '../../math/metrics.ts';
import { LIMIT_FLAGS, type LimitResult } from '../eval-limits.ts';
import { excerpt, styled } from '../terminal.ts';
import { counted, indent, table } from './format.ts';
import { METRICS, renderEstimate, renderVerification } from './verification.ts';

const EXAMPLES_SHOWN = 5;

export function renderEvaluation(
  evaluation: AnswersEvaluation | GateEvaluation,
  limits: readonly LimitResult[],
): string {
  const { rows, errors, resumed } = evaluation;
  const figures = evaluation.kind === 'answers' ? renderAnswers(evaluation) : renderGate(evaluation);
  const closing = [
    resumed > 0 && styled('dim', `${counted(resumed, 'result')} reused from an earlier run.`),
    errors.length > 0 && `${counted(errors.length, 'row')} could not be evaluated.`,
    ...limits.map(renderLimit),
  ];
  return [...(rows.length > 0 ? figures : []), closing.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

function renderAnswers(evaluation: AnswersEvaluation): string[] {
  const { counts, method, threshold, accuracy, baselines, rows } = evaluation;
  const flagged = `${counts.ungrounded} of ${counted(counts.answers, 'answer')} ungrounded: ${share(evaluation.ungrounded)}`;
  const noClaims = counts.noClaims > 0 ? ` ${counts.noClaims} made no claim.` : '';
  const parts = [`${flagged}.${noClaims} Method ${method}, threshold ${threshold.toFixed(2)}.\n${labelsRead(counts)}`];
  if (accuracy) {
    const figures = Object.entries(METRICS).map(([key, name]) => [
      name,
      ...[accuracy, ...baselines].map(({ metrics }) => renderEstimate(metrics[key as keyof typeof METRICS])),
    ]);
    return [...parts, table(['With 95% intervals', 'verifier', ...baselines.map(({ name }) => name)], figures)];
  }
  const worst = evaluation.worst.slice(0, EXAMPLES_SHOWN).map(({ row, id }) => {
    return `${styled('bold', excerpt(id))}: ${renderVerification(rows[row]!.verification, rows[row]!, true)}`;
  });
  return [...parts, listed('The worst', worst)];
}

function labelsRead({ answers, labelledSupported, labelledUnsupported }: AnswersEvaluation['counts']): string {
  const unlabelled = answers - labelledSupported - labelledUnsupported;
  if (unlabelled === answers) return 'No row has a `label`, so accuracy is not measured.';
  const rest = unlabelled > 0 ? `; ${unlabelled} without one left out of accuracy` : '';
  return `Labels: ${labelledUnsupported} read as unsupported (1, true or "hallucinated"), ${labelledSupported} as supported${rest}.`;
}

function renderGate(evaluation: GateEvaluation): string[] {
  const { counts, method, sigma, answerThreshold, k, gated, topK, bySigma, byAnswerThreshold, rows } = evaluation;
  const cells = (rates: GateRates, show: (estimate: Estimate | null) => string): string[] => [
    ...[rates.answerablePassed, rates.falseAlarms, rates.recall, rates.hitRate].map(show),
    rates.passages.toFixed(1),
  ];
  const names = ['Answerable passed', 'Unanswerable passed', 'Recall', 'Hit rate', 'Passages'];
  const [withGate, without] = [cells(gated, share), cells(topK, share)];
  const sweep = bySigma.map((rates) => [
    sigmaName(rates.sigma) + (rates.sigma === sigma ? ' *' : ''),
    ...cells(rates, bare),
  ]);
  const answerSweep = byAnswerThreshold.map((rates) => [
    Number(rates.answerThreshold.toPrecision(3)) + (rates.answerThreshold === answerThreshold ? ' *' : ''),
    ...[rates.answerablePassed, rates.falseAlarms].map(bare),
  ]);
  const answering = answerThreshold === null ? '' : `, answerability ${Number(answerThreshold.toPrecision(3))}`;
  // The surest mistakes first.
  const mistakes = (passed: boolean): string[] =>
    rows
      .filter(({ hasEvidence, relevant }) => hasEvidence === passed && (relevant.length === 0) === passed)
      .sort((a, b) => ((a.zScore ?? 0) - (b.zScore ?? 0)) * (passed ? -1 : 1))
      .slice(0, EXAMPLES_SHOWN)
      .map((row) => excerpt(`${row.id}: ${row.text ?? ''}`) + standingOf(row));
  return [
    `${counted(counts.questions, 'question')}: ${counts.answerable} with \`relevant\` ids, and ${counts.unanswerable} without, read as unanswerable.`,
    table(
      [
        'With 95% intervals',
        `Gate ${method}${sigma === null ? '' : `, ${sigmaName(sigma)}`}${answering}`,
        `Plain top-${k}`,
      ],
      names.map((name, row) => [name, withGate[row]!, without[row]!]),
    ),
    sweep.length > 0 ? table(['Sigma', ...names], sweep) : '',
    answerSweep.length > 0 ? table(['Answerability', ...names.slice(0, 2)], answerSweep) : '',
    listed('Answerable, but refused', mistakes(false)),
    listed('Unanswerable, but passed', mistakes(true)),
  ];
}

function standingOf({ zScore, answerProbability }: EvaluatedQuestion): string {
  const answering = answerProbability === null ? '' : `, ${percent(answerProbability)} likely to be answered`;
  return zScore === null ? '' : ` (${sigmaName(zScore)}${answering})`;
}

function renderLimit({ name, limit, value, met }: LimitResult): string {
  const flag = `${LIMIT_FLAGS[name]} ${limit}`;
  if (met === null) return `${styled('red', 'Not checked')}: ${flag}, since some rows have errors.`;
  return `${met ? styled('green', 'Met') : styled('red', 'Missed')}: ${flag}, with ${Number(value?.toFixed(4))}.`;
}

function listed(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? `${styled('bold', `${title}:`)}\n${indent(lines.join('\n'))}` : '';
}

/** To a fixed place, so that 99.6% doesn't read as all. */
function percent(value: number): string {
  return `${(100 * value).toFixed(1)}%`;
}

function bare(estimate: Estimate | null): string {
  return estimate ? percent(estimate.value) : '–';
}

function share(estimate: Estimate | null): string {
  if (!estimate) return '–';
  return `${percent(estimate.value)} (${percent(estimate.low).slice(0, -1)}–${percent(estimate.high)})`;
}

function sigmaName(sigma: number): string {
  return `${Number(sigma.toFixed(2))}σ`;
}
