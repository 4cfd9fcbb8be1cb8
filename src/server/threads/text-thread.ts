// A thread for a request's text work. It loads no model, but calls the main thread's, so it may be ended at any moment.
import { parentPort, workerData } from 'node:worker_threads';
import type { EmbedOptions } from '../../core/models.ts';
import { createLocalVerifier, type ModelRouter } from '../../pipeline/create-verifier.ts';
import { markExcerpts, type Quoting, type VerifyInput } from '../../verify/input.ts';
import { parseBody } from '../schemas/body.ts';
import { answerCall, type Call, callThread, type ModelReply } from './calls.ts';

/** The main thread copies and tokenizes a call's inputs in one go. */
const INPUTS_A_CALL = 256;

async function callModel(name: string, input: unknown, options: Partial<EmbedOptions> = {}): Promise<unknown> {
  async function send(part: unknown, start: number): Promise<unknown> {
    const { output, truncated } = await callThread<ModelReply>(parentPort!, name, part, options.kind);
    for (const place of truncated) options.onTruncated?.(start + place);
    return output;
  }
  if (!Array.isArray(input)) return send(input, 0);
  const outputs: unknown[] = [];
  for (let start = 0; start < input.length; start += INPUTS_A_CALL) {
    outputs.push(await send(input.slice(start, start + INPUTS_A_CALL), start));
  }
  return outputs.flat();
}

const toMainThread = ((name: string) => callModel.bind(null, name)) as ModelRouter;
const verifier = createLocalVerifier(workerData, toMainThread);
const jobs: Record<string, (...args: never[]) => unknown> = {
  verify(input: VerifyInput, quoting: Quoting | undefined) {
    markExcerpts(input.context, quoting);
    return verifier.verify(input);
  },
  parseBody,
};

parentPort!.on('message', (call: Call) => answerCall(call, () => jobs[call.name]!(...(call.args as never[]))));
