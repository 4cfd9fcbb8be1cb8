import { readFile } from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { toUtf8 } from '../documents/encoding.ts';
import { errorAtPath } from '../documents/problems.ts';
import { withoutFence } from '../documents/rows/fence.ts';
import { parseJson } from '../documents/rows/literals.ts';
import { createVerifier, METHODS, type Verifier, type VerifierOptions } from '../pipeline/create-verifier.ts';
import type { CgsWeights } from '../verify/cgs/cgs.ts';
import { parseConfig } from '../verify/config.ts';
import { type CommonFlags, limitsOf, number } from './flags.ts';
import { addJudgeFlags, type JudgeFlags, judgeOptionsOf } from './judge-flags.ts';
import { type OutputFile, outputFile } from './output-file.ts';

export interface VerifierFlags
  extends CommonFlags,
    JudgeFlags,
    Pick<VerifierOptions, 'method' | 'threshold' | 'mode' | 'direction' | 'weights' | 'scorer' | 'scorerUrl'> {
  readonly config?: string;
  readonly entailer?: string;
  readonly embedder?: string;
}

export function addVerifierFlags(command: Command): Command {
  command
    .optionsGroup('Verifier:')
    .addOption(new Option('--method <method>', 'default: claims; lexical needs no model').choices(METHODS))
    .option('--config <file>', 'settings saved by `calibrate`, or by cgs-rag')
    .option('--threshold <risk>', 'a claim with this risk or more is not supported', number)
    .option('--entailer <model>', 'an NLI model in place of the trained checker: a Hugging Face name or a folder')
    .addOption(new Option('--mode <mode>', 'for CGS; default: auto').choices(['auto', 'lite', 'full']))
    .addOption(
      new Option('--direction <direction>', 'for CGS, what a high cosine means').choices(['grounding', 'risk']),
    )
    .option('--weights <alpha,beta,gamma>', 'for CGS (default 0,0.15,0.85)', weights)
    .option('--scorer <model>', "for CGS's s1: ollama:MODEL or vllm:MODEL (default ollama:llama3.2)")
    .option('--scorer-url <url>', "that server's address");
  return addJudgeFlags(command);
}

export function addBoundFlags(command: Command): Command {
  return command
    .option('--max-miss-rate <share>', 'let at most this share of unsupported answers pass', number)
    .option('--max-false-flags <share>', 'flag at most this share of supported answers', number);
}

/** The file that --out names for a calibrated config. */
export function configFile(path: string, others: readonly (string | undefined)[]): Promise<OutputFile> {
  return outputFile(path, { flag: '--out', kind: 'verifier config', others, isEarlier: isOwnConfig });
}

/** cgs-rag's have no `format`, and hold more than is read from them. */
function isOwnConfig(text: string): boolean {
  try {
    const json = JSON.parse(text);
    return parseConfig(json).format === json.format;
  } catch {
    return false;
  }
}

export async function verifierOf(flags: VerifierFlags): Promise<Verifier> {
  return createVerifier(await verifierOptionsOf(flags));
}

/** All but the judge is plain data, since the server sends it to other threads. */
export async function verifierOptionsOf(flags: VerifierFlags): Promise<VerifierOptions> {
  const { method, threshold, mode, direction, weights, scorer, scorerUrl, entailer, embedder } = flags;
  const config = flags.config === undefined ? undefined : await readJson(flags.config);
  return {
    method,
    threshold,
    mode,
    direction,
    weights,
    scorer,
    scorerUrl,
    entailer,
    embedder,
    config,
    limits: limitsOf(flags),
    ...judgeOptionsOf(flags),
  };
}

export async function readJson(path: string): Promise<object> {
  try {
    return parseJson(withoutFence(toUtf8(await readFile(path))).toString()) as object;
  } catch (error) {
    throw errorAtPath(path, error);
  }
}

function weights(text: string): CgsWeights {
  const [alpha, beta, gamma, ...rest] = text.split(',').map(number);
  if (gamma === undefined || rest.length > 0)
    throw new InvalidArgumentError('It must be three numbers, such as 0,0.15,0.85.');
  return { alpha: alpha!, beta: beta!, gamma };
}
