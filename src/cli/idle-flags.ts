// No flag is ignored in silence. One of another kind of run is an error; one that a setting makes idle, a warning.
import { Command } from 'commander';
import { GroundwireError } from '../core/errors.ts';
import { hashingDimensionsOf } from '../models/hashing-embedder.ts';
import { isHosted } from '../models/hosted/embedder.ts';
import { addSearchFlags } from './flags.ts';
import { addLlmFlags } from './llm-flags.ts';
import type { ServiceFlags } from './service.ts';
import { warn } from './terminal.ts';

/** The flags that `add` defines, less --embedder, which serves both a search and CGS. */
export function flagsOf(add: (command: Command) => Command): string[] {
  return add(new Command()).options.flatMap(({ long }) => (long === '--embedder' ? [] : long!));
}

/** `use` completes "--sigma is for". */
export function refuseFlags(flags: object, names: readonly string[], use: string): void {
  const [idle] = givenOf(flags, names);
  if (idle) throw new GroundwireError('INVALID_OPTION', `${idle} is for ${use}.`);
}

export function warnOfIdleFlags(command: Command): void {
  const flags = command.opts<ServiceFlags>();
  const idle = (holds: boolean, names: readonly string[], when: string): void =>
    warn(holds ? givenOf(flags, names).map((name) => `${name} does nothing ${when}.`) : []);
  const { embedder = '', method } = flags;
  const isHashing = hashingDimensionsOf(embedder) !== undefined;
  idle(isHashing, ['--embedder-url', '--query-prefix', '--passage-prefix', '--precision'], 'with the hashing embedder');
  idle(isHosted(embedder), ['--precision'], 'with a hosted embedder');
  idle(method === 'lexical', ['--entailer'], 'with --method lexical');
  idle(command.name() === 'verify' && method !== 'cgs' && !flags.config, ['--embedder'], 'without --method cgs');

  if (['serve', 'mcp'].includes(command.name())) {
    idle(command.args.length === 0, [...flagsOf(addSearchFlags), ...flagsOf(addLlmFlags)], 'without a source');
    // A request may choose another gate or guard, so the flags below still count.
    return;
  }
  idle(flags.gate === 'off', ['--sigma', '--false-alarm-rate'], 'with --gate off');
  idle(flags.guard !== 'filter', ['--leverage-percentile', '--leverage-pool'], 'without --guard filter');
  idle(!flags.requireAnswer, ['--reader'], 'without --require-answer');
}

function givenOf(flags: object, names: readonly string[]): string[] {
  const keyOf = (name: string): string => name.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return names.filter((name) => keyOf(name) in flags);
}
