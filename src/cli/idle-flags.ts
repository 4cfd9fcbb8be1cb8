// No flag is ignored in silence. One of another kind of run is an error; one that a setting makes idle, a warning.
import { Command } from 'commander';
import { GroundwireError } from '../core/errors.ts';

/** The flags that `add` defines, less --embedder, which serves both a search and CGS. */
export function flagsOf(add: (command: Command) => Command): string[] {
  return add(new Command()).options.flatMap(({ long }) => (long === '--embedder' ? [] : long!));
}

/** `use` completes "--sigma is for". */
export function refuseFlags(flags: object, names: readonly string[], use: string): void {
  const [idle] = givenOf(flags, names);
  if (idle) throw new GroundwireError('INVALID_OPTION', `${idle} is for ${use}.`);
}

export function givenOf(flags: object, names: readonly string[]): string[] {
  const keyOf = (name: string): string => name.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return names.filter((name) => keyOf(name) in flags);
}
