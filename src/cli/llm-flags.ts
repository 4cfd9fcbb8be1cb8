import { type Command, Option } from 'commander';
import { GroundwireError } from '../core/errors.ts';
import type { Generator } from '../core/models.ts';
import { demand } from '../core/validate.ts';
import { REASONING_EFFORTS } from '../models/hosted/llm.ts';
import { createGenerator, type GeneratorOptions } from '../pipeline/create-generator.ts';
import { POLICIES, type Policy } from '../verify/release/policy.ts';
import { number } from './flags.ts';

export interface LlmFlags {
  readonly llm?: string;
  readonly llmUrl?: string;
  readonly llmTimeout?: number;
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly reasoningEffort?: GeneratorOptions['reasoningEffort'];
  readonly onUngrounded?: Policy;
}

export function addLlmFlags(command: Command): Command {
  return command
    .optionsGroup('LLM; without one, answers quote the sources:')
    .option('--llm <model>', 'anthropic[:MODEL], openai:MODEL, ollama:MODEL, or echo, which shows the prompt')
    .option('--llm-url <url>', "the server's base URL, such as that of any OpenAI-compatible one")
    .option('--llm-timeout <seconds>', 'how long to wait for a reply, or its next part (default 120)', number)
    .option('--temperature <n>', 'default 0.1', number)
    .option('--max-tokens <n>', 'the most tokens in a reply (default 1024, or 16384 if thoughts need it)', number)
    .addOption(
      new Option('--reasoning-effort <level>', "default: none on Ollama, else the model's").choices(REASONING_EFFORTS),
    )
    .addOption(new Option('--on-ungrounded <policy>', 'for unbacked claims; default: flag').choices(POLICIES));
}

/** Undefined without --llm. */
export function generatorOf(flags: LlmFlags): Generator | undefined {
  const { llm, llmUrl, llmTimeout, temperature, maxTokens, reasoningEffort } = flags;
  const settings = {
    '--llm-url': llmUrl,
    '--llm-timeout': llmTimeout,
    '--temperature': temperature,
    '--max-tokens': maxTokens,
    '--reasoning-effort': reasoningEffort,
  };
  const [setting] = Object.entries(settings).find(([, value]) => value !== undefined) ?? [];
  if (setting && llm === undefined)
    throw new GroundwireError('INVALID_OPTION', `${setting} is for an LLM: give --llm too.`);
  demand(llmTimeout === undefined || llmTimeout > 0, '--llm-timeout', 'above 0', llmTimeout);
  if (llm === undefined) return undefined;
  return createGenerator(llm, {
    baseUrl: llmUrl,
    timeoutMs: llmTimeout && llmTimeout * 1000,
    temperature,
    maxTokens,
    reasoningEffort,
  });
}
