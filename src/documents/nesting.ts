import { checkLimit, type Limits } from '../core/limits.ts';

/** Stops at the limit, so that it also ends on a value that contains itself, as YAML can. */
export function checkNesting(value: unknown, what: string, limits?: Partial<Limits>, depth = 1): void {
  if (typeof value !== 'object' || value === null) return;
  checkLimit('maxNesting', depth, what, limits);
  for (const child of Object.values(value)) checkNesting(child, what, limits, depth + 1);
}
