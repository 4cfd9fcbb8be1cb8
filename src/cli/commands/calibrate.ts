import type { Command } from 'commander';
import { collectionOf } from '../../collection/open-index.ts';
import { calibrateIndex, type GateSummary } from '../../collection/search/calibrate-index.ts';
import { GroundwireError } from '../../core/errors.ts';
import { questionText } from '../../core/question.ts';
import { demand } from '../../core/validate.ts';
import { readAnswers } from '../../documents/rows/rows.ts';
import { isRefused } from '../../gate/fit.ts';
import { calibrationHistogram } from '../../gate/histogram.ts';
import type { Strictness } from '../../gate/sigma.ts';
import type { VetoSettings } from '../../gate/veto.ts';
import { createVerifier } from '../../pipeline/create-verifier.ts';
import type { ErrorBound } from '../../verify/calibration/thresholds.ts';
import {
  addCommonFlags,
  addSourceFlags,
  addStrictnessFlags,
  limitsOf,
  number,
  questionsIn,
  type SourceFlags,
} from '../flags.ts';
import { flagsOf, refuseFlags } from '../idle-flags.ts';
import { percent } from '../render/format.ts';
import { renderCalibration } from '../render/verification.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { evaluatedAnswer } from '../report-contents.ts';
import { withSource } from '../source.ts';
import { onProgress, print, printJson, safe, warn } from '../terminal.ts';
import { addBoundFlags, addVerifierFlags, configFile, type VerifierFlags, verifierOf } from '../verifier-flags.ts';

interface Flags extends VerifierFlags, SourceFlags, ErrorBound, Strictness, VetoSettings, ReportFlags {
  readonly out?: string;
  readonly offTopic?: string;
  readonly answerable?: string;
  readonly maxFalseRefusals?: number;
  readonly bank?: boolean;
}

const GATE_FLAGS = [
  'offTopic',
  'answerable',
  'bank',
  'sigma',
  'falseAlarmRate',
  'answerability',
  'maxFalseRefusals',
] as const;

export function addCalibrateCommand(program: Command): void {
  const command = program
    .command('calibrate')
    .description('fit the verifier to labelled answers, or the gate to your own questions')
    .argument('<file-or-source>', 'for the verifier, answers with a `label`; for the gate, a source');
  addBoundFlags(addVerifierFlags(command).option('--out <file>', 'where to save the settings'));
  addStrictnessFlags(command)
    .option('--off-topic <file>', "questions that the source doesn't answer, to bound false alarms")
    .option('--answerable <file>', 'questions that it does, to bound false refusals')
    .option(
      '--max-false-refusals <share>',
      'set both thresholds so that at most this share of those is refused',
      number,
    )
    .option('--bank', 'go back to the shipped off-topic questions');
  addCommonFlags(addReportFlag(addSourceFlags(command))).action((path: string, flags: Flags) => {
    const forGate = GATE_FLAGS.some((flag) => flags[flag] !== undefined);
    if (forGate === (flags.out !== undefined)) {
      const message =
        'Give either --out FILE, to calibrate the verifier, or --off-topic or --answerable, for the gate.';
      throw new GroundwireError('INVALID_OPTION', message);
    }
    return forGate ? calibrateTheGate(path, flags) : calibrateTheVerifier(path, flags.out!, flags);
  });
}

async function calibrateTheVerifier(path: string, out: string, flags: Flags): Promise<void> {
  refuseFlags(flags, flagsOf(addSourceFlags), 'calibrating the gate: calibrate SOURCE --off-topic FILE');
  const output = await configFile(out, [path, flags.config]);
  const report = await reportOf(flags, 'calibrate', path);
  const verifier = await verifierOf(flags);
  const rows = (await readAnswers(path, { labels: true, skipsUnlabelledLog: true, limits: limitsOf(flags) })).map(
    (row) => {
      if ('error' in row) throw new GroundwireError(row.error.code, `${path}: ${row.error.message}`);
      if (row.value.label === undefined)
        throw new GroundwireError('INVALID_INPUT', `${path}: line ${row.line}: \`label\` is missing`);
      return { ...row.value, id: row.id, label: row.value.label };
    },
  );
  const calibration = await verifier.calibrate(rows, {
    maxMissRate: flags.maxMissRate,
    maxFalseFlags: flags.maxFalseFlags,
    onProgress,
  });

  await output.write(`${JSON.stringify(calibration.config, null, 2)}\n`);
  warn(calibration.warnings);
  if (flags.json) printJson(calibration);
  else print(`${renderCalibration(calibration)}\nSaved. Use it with: groundwire verify --config ${safe(out)}`);

  if (!report) return;
  const fitted = createVerifier({ config: calibration.config, limits: limitsOf(flags) });
  const results = await fitted.verifyMany(rows, { onProgress });
  const checked = rows.map((row, index) => evaluatedAnswer(row.id, row, results[index]!));
  await report.write('verifierCalibration', { calibration, rows: checked });
}

async function calibrateTheGate(source: string, flags: Flags): Promise<void> {
  const verifierFlags = [...flagsOf(addVerifierFlags), ...flagsOf(addBoundFlags)];
  refuseFlags(flags, verifierFlags, 'calibrating the verifier: calibrate FILE --out CONFIG');
  const { sigma, falseAlarmRate, maxFalseRefusals, answerability } = flags;
  demand(!flags.bank || !flags.offTopic, 'With --bank, --off-topic', 'left out', flags.offTopic);
  const report = await reportOf(flags, 'calibrate', source);
  const offTopic = flags.bank ? null : await questionsIn(flags.offTopic, flags);
  const answerable = await questionsIn(flags.answerable, flags);
  await withSource(source, flags, async (index) => {
    const options = { offTopic, answerable, maxFalseRefusals, sigma, falseAlarmRate, answerability, onProgress };
    const { summary, calibration, outcomes } = await calibrateIndex(collectionOf(index), options);
    if (flags.json) printJson(summary);
    else printGateSummary(summary);
    await report?.write('gateCalibration', {
      summary,
      noise: calibrationHistogram(calibration),
      answerable: outcomes.map((outcome, row) => ({
        text: questionText(answerable![row]!) ?? null,
        zScore: outcome.zScore,
        answerProbability: outcome.answerProbability ?? null,
        isRefused: isRefused(outcome, summary),
      })),
    });
  });
}

function printGateSummary(summary: GateSummary): void {
  const { offTopic, calibration, sigma, answerThreshold, falseAlarmRate, falseRefusalRate } = summary;
  const source = calibration === 'own' ? 'your own' : 'the shipped bank';
  print(`Calibrated on ${offTopic} off-topic questions (${source}), and stored with the index.`);
  print(`At ${sigma.toFixed(2)}σ, at most ${percent(falseAlarmRate)} of questions like them are expected to pass.`);
  if (answerThreshold !== null) print(`Evidence must also be ${percent(answerThreshold)} likely to answer.`);
  if (falseRefusalRate !== null)
    print(`At most ${percent(falseRefusalRate)} of questions like the answerable ones are expected to be refused.`);
}
