import type { Command } from 'commander';
import { createGenerator } from '../pipeline/create-generator.ts';
import type { JudgeOptions } from '../pipeline/with-judge.ts';
import { number } from './flags.ts';
import { refuseFlags } from './idle-flags.ts';

export interface JudgeFlags extends Pick<JudgeOptions, 'judgeBand'> {
  readonly judge?: string;
  readonly judgeUrl?: string;
}

export function addJudgeFlags(command: Command): Command {
  return command
    .option('--judge <model>', 'an LLM that decides the doubtful claims, named as for --llm')
    .option('--judge-url <url>', "that server's base URL")
    .option(
      '--judge-band <low,high>',
      'the risks that it decides (default 0.27,0.73 around a threshold of 0.5)',
      (text) => text.split(',').map(number),
    );
}

export function judgeOptionsOf(flags: JudgeFlags): JudgeOptions {
  const { judge, judgeUrl: baseUrl, judgeBand } = flags;
  if (judge !== undefined) return { judge: createGenerator(judge, { baseUrl, temperature: 0 }), judgeBand };
  refuseFlags(flags, ['--judge-url', '--judge-band'], 'a judge: give --judge too');
  return {};
}
