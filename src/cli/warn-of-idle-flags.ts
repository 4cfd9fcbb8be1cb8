import type { Command } from 'commander';
import { hashingDimensionsOf } from '../models/hashing-embedder.ts';
import { isHosted } from '../models/hosted/embedder.ts';
import { addSearchFlags } from './flags.ts';
import { flagsOf, givenOf } from './idle-flags.ts';
import { addLlmFlags } from './llm-flags.ts';
import type { ServiceFlags } from './service.ts';
import { warn } from './terminal.ts';

export function warnOfIdleFlags(command: Command): void {
  const flags = command.opts<ServiceFlags>();
  const idle = (holds: boolean, names: readonly string[], when: string): void =>
    warn(holds ? givenOf(flags, names).map((name) => `${name} does nothing ${when}.`) : []);
  const { embedder = '', method } = flags;
  const isHashing = hashingDimensionsOf(embedder) !== undefined;
  idle(isHashing, ['--embedder-url', '--query-prefix', '--passage-prefix', '--precision'], 'with the hashing embedder');
  idle(isHosted(embedder), ['--precision'], 'with a hosted embedder');
  idle(['calibrate', 'review'].includes(command.name()), ['--judge'], 'in calibrating, which fits the local verifier');
  idle(method === 'lexical', ['--entailer'], 'with --method lexical');
  idle(command.name() === 'verify' && method !== 'cgs' && !flags.config, ['--embedder'], 'without --method cgs');

  if (['serve', 'mcp'].includes(command.name())) {
    idle(command.args.length === 0, [...flagsOf(addSearchFlags), ...flagsOf(addLlmFlags)], 'without a source');
    // A request may choose another gate or guard, so the flags below still count.
    return;
  }
  idle(
    flags.onUngrounded === 'observe' && !flags.log,
    ['--on-ungrounded'],
    'but skip the check, with observe and no --log',
  );
  idle(flags.gate === 'off', ['--sigma', '--false-alarm-rate'], 'with --gate off');
  idle(flags.guard !== 'filter', ['--leverage-percentile', '--leverage-pool'], 'without --guard filter');
  idle(!flags.requireAnswer, ['--reader'], 'without --require-answer');
  const isOverruled = flags.answerability === false || flags.reader !== undefined;
  idle(isOverruled && flags.requireAnswer === true, ['--answerability'], 'here, with --require-answer');
}
