import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { GroundwireError } from '../../core/errors.ts';
import { demand, demandShare } from '../../core/validate.ts';
import { openLabelFile } from '../../evaluate/review/label-file.ts';
import { createReview, type Review, type ReviewSummary } from '../../evaluate/review/review.ts';
import type { VerifierCalibration } from '../../pipeline/create-verifier.ts';
import type { ErrorBound } from '../../verify/calibration/thresholds.ts';
import { addCommonFlags, number } from '../flags.ts';
import { logRowsIn } from '../log-rows.ts';
import { demandUnused } from '../output-file.ts';
import { counted } from '../render/format.ts';
import { renderReview } from '../render/review.ts';
import { renderCalibration } from '../render/verification.ts';
import { watchSignals } from '../signals.ts';
import { onProgress, print, printError, printJson, safe, warn } from '../terminal.ts';
import { addBoundFlags, addVerifierFlags, configFile, type VerifierFlags, verifierOf } from '../verifier-flags.ts';

interface Flags extends VerifierFlags, ErrorBound {
  readonly port: number;
  readonly labels?: string;
  readonly out?: string;
  readonly finish?: boolean;
}

type Finish = (signal?: AbortSignal) => Promise<VerifierCalibration & { readonly path: string }>;

export function addReviewCommand(program: Command): void {
  const command = program
    .command('review')
    .description("label a log's answers in a page, see the error rates, and calibrate the verifier")
    .argument('<log>', 'a file that --log or createLog wrote')
    .optionsGroup('Review:')
    .option('--port <n>', 'on 127.0.0.1; 0 takes a free one', number, 8711)
    .option('--labels <file>', 'where labels are kept (default: LOG.labels)')
    .option('--out <file>', 'where to save the settings (default: LOG.config.json)')
    .addOption(new Option('--finish', 'serve no page: calibrate on the labels so far').conflicts('port'));
  addCommonFlags(addBoundFlags(addVerifierFlags(command))).action(runReview);
}

async function runReview(path: string, flags: Flags): Promise<void> {
  const { labels = `${path}.labels`, out = `${path}.config.json`, maxMissRate, maxFalseFlags } = flags;
  demand(path !== '-', 'The log', 'a file, so that its labels can be kept', path);
  demandShare('--max-miss-rate', maxMissRate);
  demandShare('--max-false-flags', maxFalseFlags);
  demand(!maxMissRate || !maxFalseFlags, 'With --max-miss-rate, --max-false-flags', 'left out', maxFalseFlags);
  const log = await logRowsIn(path, flags);
  const latest = log.findLast(({ verification }) => verification)?.verification;
  if (!latest) throw new GroundwireError('EMPTY_SOURCE', `${path} has no checked answer to review.`);
  const verifier = await verifierOf(flags.config ? flags : { method: latest.method, ...flags });
  const { method, threshold } = verifier.config;
  if (method !== latest.method || threshold !== latest.threshold) {
    const used = `method ${latest.method} and threshold ${latest.threshold}`;
    warn([`The log was checked with ${used}, but calibration starts from other settings. To match, give --config.`]);
  }
  await demandUnused('--labels', labels, [path, flags.config]);
  const output = await configFile(out, [path, labels, flags.config]);
  const review = createReview(log, await openLabelFile(labels), { maxMissRate, maxFalseFlags });

  const finish: Finish = async (signal) => {
    const summary = summaryOf(review);
    const calibration = await review.calibrate(verifier, { signal, onProgress });
    await output.write(`${JSON.stringify(calibration.config, null, 2)}\n`);
    warn([...summary.warnings, ...calibration.warnings]);
    const saved = `Saved. Use it with: --config ${safe(out)}`;
    if (flags.json) printJson({ ...summary, calibration });
    else print(`${renderReview(summary)}\n\n${renderCalibration(calibration)}\n${saved}`);
    return { ...calibration, path: out };
  };
  await (flags.finish ? finish() : servePage(review, finish, labels, flags));
}

async function servePage(review: Review, finish: Finish, labels: string, { port, json }: Flags): Promise<void> {
  const { listenForReview } = await import('../../server/http/review-app.ts');
  const { stopping, impatience } = watchSignals(5);
  const apiKey = process.env.GROUNDWIRE_API_KEY;
  const server = await listenForReview({ review, finish, port, apiKey, log: printError });
  const { flagged, passed } = review.state();
  if (json) printJson({ url: server.url });
  else {
    print(`Open ${server.url} to review ${counted(flagged.total + passed.total, 'answer')}.`);
    print(`Each label is saved at once, in ${safe(labels)}. Ctrl-C stops.`);
  }
  if (!stopping.aborted) await once(stopping, 'abort');
  await server.stop(impatience);
  if (json) printJson(summaryOf(review));
  else print(`\n${renderReview(summaryOf(review))}`);
}

function summaryOf(review: Review): ReviewSummary {
  const { flagged, passed, unsure, rates, warnings } = review.state();
  return { flagged, passed, unsure, rates, warnings };
}
