// Times the audit, and FastMCD beside scikit-learn's MinCovDet. Name one to run only that: audit, mcd.
import { execFileSync } from 'node:child_process';
import { auditVectors } from '../src/guard/audit-vectors.ts';
import { fastMcd } from '../src/guard/fast-mcd.ts';
import { makeGuardTrial } from '../src/guard/synthetic.ts';
import { quantile } from '../src/math/statistics.ts';
import { readShared } from './support/data.ts';
import { peerScript, peersPython } from './support/peers.ts';
import { printTable } from './support/table.ts';

interface Run {
  readonly seconds: number;
  readonly logDeterminant: number;
}

const SEEDS = 3;

function timed<Result>(work: () => Result): { result: Result; seconds: number } {
  const start = performance.now();
  const result = work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

function timeAudit(): void {
  const trial = makeGuardTrial({ passages: 100_000, questions: 1000, dimensions: 384, topics: 200, strength: 0.62 });
  const passages = trial.passages.map(({ vector }) => vector);
  const questions = trial.questions.map(({ vector }) => vector);
  const { result, seconds } = timed(() => auditVectors({ passages, questions }));
  printTable('Audit of 100,000 × 384 vectors, 10,000 of them marked, with 1,000 questions', [
    {
      Seconds: seconds,
      'Peak memory with the input, MB': Math.round(process.resourceUsage().maxRSS / 1024),
      'Sizes of the artifacts found': result.groups
        .flatMap(({ size, evidence }) => (evidence?.isArtifact ? size : []))
        .join(),
    },
  ]);
}

function scikitLearn(rows: readonly number[][]): { version: string; runs: Run[] } {
  // One thread, like fastMcd. On a busy machine BLAS threads wait on each other and slow the peer many times over.
  const env = { OPENBLAS_NUM_THREADS: '1', ...process.env };
  const input = JSON.stringify(rows);
  return JSON.parse(
    execFileSync(peersPython(), [peerScript('min_cov_det.py'), String(SEEDS)], { input, env, encoding: 'utf8' }),
  );
}

function timeMcd(name: string, rows: readonly number[][]): void {
  const peer = scikitLearn(rows);
  const runs = Array.from({ length: SEEDS }, (_, seed): Run => {
    const { result, seconds } = timed(() => fastMcd(rows, { seed }));
    return { seconds, logDeterminant: result.raw.logDeterminant };
  });
  const medianSeconds = (of: readonly Run[]): number =>
    quantile(
      of.map(({ seconds }) => seconds),
      0.5,
    );
  const summary = (method: string, of: readonly Run[]) => ({
    Method: method,
    'Median seconds': medianSeconds(of),
    'Times faster': medianSeconds(peer.runs) / medianSeconds(of),
    'Raw log-determinant, by seed': of.map(({ logDeterminant }) => logDeterminant.toFixed(5)).join(', '),
  });
  printTable(name, [summary('fastMcd', runs), summary(`scikit-learn ${peer.version}`, peer.runs)]);
}

const only = process.argv[2];
// The audit goes first, so that the process's peak memory is its own.
if (only !== 'mcd') timeAudit();
if (only !== 'audit') {
  const newsgroups = readShared<{ role: string; vector: number[] }>('data/newsgroups/vectors.jsonl');
  timeMcd(
    '850 × 33, 20 Newsgroups',
    newsgroups.filter(({ role }) => role === 'reference').map(({ vector }) => vector),
  );
  timeMcd(
    '20,000 × 64, synthetic with a tenth marked',
    makeGuardTrial({ passages: 20_000, dimensions: 64 }).passages.map(({ vector }) => Array.from(vector)),
  );
}
