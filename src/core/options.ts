// An option that is misspelt or misplaced must not be ignored: it may be the filter that keeps tenants apart.
import type { CallOptions } from './call.ts';
import { GroundwireError } from './errors.ts';
import { kindOf } from './validate.ts';

/** The keys of a type, for use at run time. The compiler refuses a list with one too few or too many. */
export type Keys<Options> = { readonly [Key in keyof Options]-?: true };

export const CALL_KEYS: Keys<CallOptions> = { signal: true, onProgress: true };

/** Throws unless `options` is an object with no keys but those of `known`. Undefined counts as left out. */
export function demandOptions(owner: string, options: unknown, known: object): void {
  const keys = Object.keys(known);
  const refuse = (fault: string, advice = `Its options are ${keys.join(', ')}.`): never => {
    throw new GroundwireError('INVALID_OPTION', `${owner} ${fault}. ${advice}`);
  };
  const kind = kindOf(options);
  // A controller has a `signal`, so the types let it pass for options.
  if (kind !== 'an object' && kind !== 'an AbortController') refuse(`takes an object of options, not ${kind}`);
  for (const [key, value] of Object.entries(options as object)) {
    if (value === undefined || keys.includes(key)) continue;
    const near = nearestTo(key, keys);
    refuse(`has no option \`${key}\``, near && `Did you mean \`${near}\`?`);
  }
}

/** The part of wider options that a narrower call takes. */
export function pick<Options>(options: NoInfer<Options>, keys: Keys<Options>): Options {
  return Object.fromEntries(Object.entries(options as object).filter(([key]) => key in keys)) as Options;
}

/** The key that differs from `word` only by case and a slip of a letter or two in one place. */
function nearestTo(word: string, keys: readonly string[]): string | undefined {
  const slipIn = (key: string): number => {
    const [a, b] = [[...word.toLowerCase()], [...key.toLowerCase()]];
    while (a.length > 0 && a[0] === b[0]) for (const letters of [a, b]) letters.shift();
    while (a.length > 0 && a.at(-1) === b.at(-1)) for (const letters of [a, b]) letters.pop();
    return Math.max(a.length, b.length);
  };
  return keys.filter((key) => slipIn(key) <= Math.min(2, key.length / 2)).sort((a, b) => slipIn(a) - slipIn(b))[0];
}
