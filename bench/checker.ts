// The trained checker, on rows that it was neither trained nor tuned on:  checker.ts [--beside FOLDER] [--speed]
// FOLDER is another version of groundwire, built, whose default verifier is scored on the same rows.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Span } from '../src/core/document.ts';
import { auc, bootstrap, type Estimate, metricsOf, type Outcome } from '../src/math/metrics.ts';
import { seededRandom } from '../src/math/random.ts';
import { mean, sum } from '../src/math/statistics.ts';
import { createEntailer } from '../src/models/entailer.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import type { ClaimResult } from '../src/verify/result.ts';
import { type Verifier, verifierFrom } from '../src/verify/verifier.ts';
import { cachedEntailer } from './support/cached-models.ts';
import { CHECKERS, spansOf } from './support/fitting.ts';
import { FITTING_SETS, type GroundingRow } from './support/grounding.ts';
import { type SupportAnswer, scoringRows, supportAnswers, UNSEEN_SETS } from './support/held-out.ts';
import { printTable } from './support/table.ts';

type Row = GroundingRow | SupportAnswer;
type Scored = Outcome & { readonly row: Row; readonly set: string; readonly claims: readonly ClaimResult[] };

const LONG_WORDS = 120;
const { values } = parseArgs({ options: { beside: { type: 'string' }, speed: { type: 'boolean' } } });
const other = values.beside ? await import(resolve(values.beside, 'dist/index.js')) : undefined;

async function score(verifier: Verifier): Promise<Scored[]> {
  const sets = [['support', supportAnswers()] as const, ...FITTING_SETS.map((set) => [set, scoringRows(set)] as const)];
  const scored: Scored[] = [];
  for (const [set, rows] of sets) {
    for (const [index, { risk, verdict, claims }] of (await verifier.verifyMany(rows)).entries()) {
      const row = rows[index]!;
      scored.push({ set, row, label: row.label, risk, flagged: verdict === 'ungrounded', claims });
    }
  }
  return scored;
}

const isFlagged = ({ verdict }: ClaimResult): boolean => verdict !== 'supported';
const overlaps = (a: Span, b: Span): boolean => a.start < b.end && a.end > b.start;
const isAtFault = (row: Row, claim: Span): boolean => spansOf(row).some((span) => overlaps(span, claim));
const shareOf = (rows: readonly Scored[], holds: (one: Scored) => boolean): number => mean(rows.map(holds).map(Number));

/** Over characters. A version that gives no `spans` marks the whole claim. */
function spanF1(rows: readonly Scored[]): number {
  let [both, total] = [0, 0];
  for (const { row, claims } of rows) {
    const marks = new Uint8Array(row.answer.length);
    for (const { start, end } of spansOf(row)) marks.fill(1, start, end);
    const marked = claims.filter(isFlagged).flatMap((claim) => claim.spans ?? claim);
    both += sum(marked.map(({ start, end }) => sum(marks.subarray(start, end))));
    total += sum(marks) + sum(marked.map(({ start, end }) => end - start));
  }
  return (2 * both) / total;
}

function figuresOf(rows: readonly Scored[]): Record<string, number> {
  const of = (set: string): Scored[] => rows.filter((one) => one.set === set);
  const over = (sets: readonly string[], measure: (rows: Scored[]) => number): number =>
    mean(sets.map(of).map(measure));
  const [support, ragtruth] = [of('support'), of('ragtruth')];
  const long = ragtruth.filter(({ label, row }) => !label && row.answer.split(/\s+/).length > LONG_WORDS);
  return {
    'support: AUC': auc(support),
    'support: faithful answers flagged': metricsOf(support).falseFlagRate,
    'support: the wrong claim caught': shareOf(
      support.filter(({ label }) => label),
      ({ row, claims }) => claims.some((claim) => isFlagged(claim) && isAtFault(row, claim)),
    ),
    'support: calibration error': metricsOf(support).calibrationError,
    'ragtruth: F1 of answers': metricsOf(ragtruth).f1,
    'ragtruth: F1 of spans': spanF1(ragtruth),
    [`ragtruth: good answers above ${LONG_WORDS} words flagged`]: shareOf(long, ({ flagged }) => flagged),
    ...Object.fromEntries(FITTING_SETS.map((set) => [`${set}: AUC`, auc(of(set))])),
    'six sets: AUC': over(FITTING_SETS, auc),
    'the two never trained on: AUC': over(UNSEEN_SETS, auc),
    'six sets: balanced accuracy': over(FITTING_SETS, (some) => metricsOf(some).balancedAccuracy),
    'six sets: calibration error': over(FITTING_SETS, (some) => metricsOf(some).calibrationError),
  };
}

function estimated(rows: readonly Scored[]): Record<string, Estimate> {
  const groups = new Map<string, Scored[]>();
  for (const one of rows) groups.set(one.set + one.row.group, [...(groups.get(one.set + one.row.group) ?? []), one]);
  return bootstrap([...groups.values()], figuresOf, seededRandom(1));
}

/** An upper bound: the claims whose risk is nearest the threshold get their labels as their verdicts. */
function withPerfectJudge(rows: readonly Scored[], threshold: number, share: number): Record<string, number> {
  const distance = ({ risk }: ClaimResult): number => Math.abs(risk - threshold);
  const nearest = rows.flatMap(({ claims }) => claims).sort((a, b) => distance(a) - distance(b));
  const escalated = new Set(nearest.slice(0, Math.round(share * nearest.length)));
  const judged = rows.map((one) => ({
    ...one,
    flagged: one.claims.some((claim) => (escalated.has(claim) ? isAtFault(one.row, claim) : isFlagged(claim))),
  }));
  const { falseFlagRate, missRate, f1 } = metricsOf(judged);
  const calls = shareOf(rows, ({ claims }) => claims.some((claim) => escalated.has(claim)));
  return { escalated: share, 'answers with a call': calls, 'false flags': falseFlagRate, missed: missRate, F1: f1 };
}

async function reportAccuracy(): Promise<void> {
  const { config } = createVerifier();
  if (config.method === 'cgs') throw new Error('The default method has no checker.');
  const beside = other && estimated(await score(other.createVerifier({ entailer: cachedEntailer(createEntailer()) })));
  const scored = await score(verifierFrom({ config, checker: CHECKERS.trained }));
  const show = (one?: Estimate): string =>
    one ? `${one.value.toFixed(3)} (${one.low.toFixed(2)}–${one.high.toFixed(2)})` : '';
  printTable(
    'With 95% intervals, by resampling groups',
    Object.entries(estimated(scored)).map(([measure, own]) => ({
      measure,
      'trained checker': show(own),
      ...(beside && { beside: show(beside[measure]) }),
    })),
  );
  const bounds = ['support', 'ragtruth'].flatMap((set) => {
    const rows = scored.filter((one) => one.set === set);
    return [0, 0.1, 0.2, 0.3].map((share) => ({ set, ...withPerfectJudge(rows, config.threshold, share) }));
  });
  printTable('What a judge that is always right would make of the answers: an upper bound', bounds);
}

/** One answer a call, with no output cached. The versions take turns, and the first row only loads the models. */
async function reportSpeed(): Promise<void> {
  const rows = [...supportAnswers().filter((_, index) => index % 10 === 0), ...scoringRows('ragtruth').slice(0, 12)];
  const verifiers: Verifier[] = [createVerifier(), ...(other ? [other.createVerifier()] : [])];
  const totals = verifiers.map(() => ({ seconds: 0, claims: 0 }));
  for (const [index, row] of rows.entries()) {
    for (const [place, verifier] of verifiers.entries()) {
      const started = performance.now();
      const { claims } = await verifier.verify(row);
      if (index === 0) continue;
      totals[place]!.seconds += (performance.now() - started) / 1000;
      totals[place]!.claims += claims.length;
    }
  }
  const lines = totals.map((total, place) => ({
    version: place ? 'beside' : 'trained checker',
    ...total,
    's a claim': total.seconds / total.claims,
  }));
  printTable(`${rows.length - 1} answers`, lines);
}

await (values.speed ? reportSpeed() : reportAccuracy());
