// Finds CGS's s1 for an answer: from its own log-probabilities, or else from a server.

import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { demand } from '../core/validate.ts';
import { mean } from '../math/statistics.ts';
import { hasModel, probabilityOfYes, scoreText } from '../models/hosted/confidence.ts';
import { type Service, serviceOf } from '../models/hosted/service.ts';
import type { CgsModels, CgsSettings, Confidence } from '../verify/cgs/cgs.ts';
import { continuationPrompt, supportPrompt } from '../verify/cgs/prompt.ts';
import type { Case } from '../verify/input.ts';

export interface ScorerOptions {
  /** For CGS's s1, when an answer has no `logprobs`: "ollama:MODEL" or "vllm:MODEL". Default "ollama:llama3.2". */
  readonly scorer?: string;
  /** By default OLLAMA_HOST, or the server's usual port on this machine. */
  readonly scorerUrl?: string;
}

const DEFAULT_SCORER = 'ollama:llama3.2';
/** How long it is remembered whether the server was there. */
const PROBE_LASTS_MS = 30_000;
/** About 3,000 tokens. Ollama's default context holds 4,096. */
const MAX_CONTEXT = 10_000;
const MAX_TEXT = 2000;
const NONE: Confidence = { s1: null, s1Source: null };

export function createScorer(mode: CgsSettings['mode'], options: ScorerOptions): CgsModels['measureConfidence'] {
  const { scorer, scorerUrl } = options;
  if (mode === 'lite') return async () => NONE;
  const service = serviceOf(scorer ?? DEFAULT_SCORER, ['ollama', 'vllm'], { baseUrl: scorerUrl })!;
  demand(service !== undefined, 'scorer', 'ollama:MODEL or vllm:MODEL', scorer);
  let probe: { readonly found: boolean | undefined; readonly until: number } | undefined;

  /** Why the server can't be asked, if it can't. */
  async function obstacle(options: CallOptions): Promise<string | undefined> {
    if (!probe || probe.until < Date.now()) {
      probe = { found: await hasModel(service, options), until: Date.now() + PROBE_LASTS_MS };
    }
    if (probe.found) return undefined;
    return probe.found === false
      ? `the server at ${service.baseUrl} has no model ${service.model}`
      : `no server replies at ${service.baseUrl}`;
  }

  return async (one, options) => {
    if (one.logprobs?.length) return { s1: Math.exp(mean(one.logprobs)), s1Source: 'logprobs' };
    if (one.answer.trim() === '') return NONE;
    const missing = await obstacle(options);
    if (mode === 'full') {
      if (!missing) return askServer(service, one, options);
      const message = `CGS in full mode needs the answer's \`logprobs\` or a scorer, and ${missing}. Supply one, or use the mode "auto" or "lite".`;
      throw new GroundwireError('INVALID_INPUT', message);
    }
    // Most users run no Ollama, and have asked for none.
    if (missing && probe?.found === undefined && (scorer ?? scorerUrl) === undefined) return NONE;
    if (missing) return { ...NONE, warning: `CGS ran in lite mode: ${missing}.` };
    return askServer(service, one, options).catch((error: unknown) => {
      if (!(error instanceof GroundwireError)) throw error;
      return { ...NONE, warning: `CGS ran in lite mode: ${error.message}` };
    });
  };
}

async function askServer(service: Service, one: Case, options: CallOptions): Promise<Confidence> {
  const whole = { question: one.question, answer: one.answer.trim(), context: one.passages.join('\n\n') };
  const read = {
    question: whole.question.slice(0, MAX_TEXT),
    answer: whole.answer.slice(0, MAX_TEXT),
    context: whole.context.slice(0, MAX_CONTEXT),
  };
  const truncated = read.question !== whole.question || read.answer !== whole.answer || read.context !== whole.context;
  if (service.provider === 'ollama') {
    return {
      s1: await probabilityOfYes(service, supportPrompt(read), options),
      s1Source: 'yes-probability',
      truncated,
    };
  }
  const logprobs = await scoreText(service, continuationPrompt(read), ` ${read.answer}`, options);
  return { s1: Math.exp(mean(logprobs)), s1Source: 'prompt-logprobs', truncated };
}
