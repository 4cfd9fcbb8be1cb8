import PQueue from 'p-queue';
import type { CallOptions } from '../core/call.ts';
import type { Generator } from '../core/models.ts';
import { demand, demandKind } from '../core/validate.ts';
import type { SdkModel } from '../models/hosted/protocol.ts';
import { passagesOf, type VerifyInput } from '../verify/input.ts';
import { type Band, bandAround, escalate, type Judge } from '../verify/judge/escalate.ts';
import type { Verification } from '../verify/result.ts';
import { type Verifier, withPassageIds } from '../verify/verifier.ts';
import { createGenerator } from './create-generator.ts';

export interface JudgeOptions {
  /** An LLM that decides the doubtful claims: what `createGenerator` takes, or what it gives. */
  readonly judge?: string | SdkModel | Pick<Generator, 'id' | 'complete'>;
  /** The risks between which a claim is doubtful. By default 0.27 to 0.73, and moved with the threshold. */
  readonly judgeBand?: Band;
}

const ANSWERS_AT_ONCE = 4;

/** `calibrate` stays the local verifier's, since the judge has nothing to fit. */
export function withJudge(verifier: Verifier, options: JudgeOptions): Verifier {
  if (options.judge === undefined && options.judgeBand === undefined) return verifier;
  const judge = judgeOf(options, verifier.config.threshold);
  async function judged(input: VerifyInput, local: Verification, call: CallOptions = {}): Promise<Verification> {
    const read = { question: input.question ?? '', answer: input.answer, passages: passagesOf(input.context) };
    return withPassageIds(await escalate(judge, read, local, call), input);
  }
  return {
    ...verifier,
    judge: { id: judge.id, band: judge.band },
    verify: async (input, call) => judged(input, await verifier.verify(input, call), call),
    async verifyMany(inputs, call) {
      const results = await verifier.verifyMany(inputs, call);
      const queue = new PQueue({ concurrency: ANSWERS_AT_ONCE });
      return queue.addAll(results.map((local, row) => () => judged(inputs[row]!, local, call)));
    },
  };
}

function judgeOf({ judge, judgeBand }: JudgeOptions, threshold: number): Judge {
  const isModel = typeof judge === 'string' || 'doGenerate' in Object(judge);
  const llm = (isModel ? createGenerator(judge as string | SdkModel, { temperature: 0 }) : judge) as Judge | undefined;
  const requirement = "an LLM's name other than echo, an AI SDK model, or the result of createGenerator()";
  demandKind(typeof llm?.id === 'string' && typeof llm.complete === 'function', 'judge', requirement, judge);
  const isBand = (band: Band): boolean =>
    Array.isArray(band) &&
    band.length === 2 &&
    band.every((risk) => typeof risk === 'number' && risk >= 0 && risk <= 1) &&
    band[0] < threshold &&
    threshold <= band[1];
  const around = `two risks, one below the threshold of ${threshold} and one at or above it`;
  demand(judgeBand === undefined || isBand(judgeBand), "The judge's band", around, judgeBand);
  return { id: llm!.id, complete: (...rest) => llm!.complete(...rest), band: judgeBand ?? bandAround(threshold) };
}
