import { type ErrorCode, GroundwireError } from './errors.ts';

/** Throws unless `holds`, saying what `name` must be and what it was. */
export function demand(
  holds: boolean,
  name: string,
  requirement: string,
  value: unknown,
  code: ErrorCode = 'INVALID_OPTION',
): void {
  if (holds) return;
  const shown = show(value);
  throw new GroundwireError(
    code,
    `${name} must be ${requirement}, not ${shown.length > 60 ? `${shown.slice(0, 60)}…` : shown}.`,
  );
}

function show(value: unknown): string {
  try {
    return typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? String(value));
  } catch {
    // JSON has no form for a circle or a bigint.
    return kindOf(value);
  }
}

/** Like the checks below, this lets an option be left out. */
export function demandOneOf(name: string, value: string | undefined, choices: readonly string[]): void {
  demand(value === undefined || choices.includes(value), name, `one of ${choices.join(', ')}`, value);
}

export function demandCount(name: string, value: number | undefined, least: number): void {
  demand(
    value === undefined || (Number.isInteger(value) && value >= least),
    name,
    `a whole number from ${least} up`,
    value,
  );
}

export function demandShare(name: string, value: number | undefined): void {
  demand(
    value === undefined || (typeof value === 'number' && value > 0 && value < 1),
    name,
    'above 0 and below 1',
    value,
  );
}

export function demandList(name: string, value: readonly unknown[] | undefined): void {
  demand(value === undefined || Array.isArray(value), name, 'a list', value);
}

/** Like `demand`, for a value that may hold a key or password, and so is not shown. */
export function demandKind(holds: boolean, name: string, requirement: string, value: unknown): void {
  if (!holds) throw new GroundwireError('INVALID_OPTION', `${name} must be ${requirement}. It is ${kindOf(value)}.`);
}

/** "a string", "an object", "an array", "a Promise", "null". */
export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const kind = typeof value !== 'object' ? typeof value : /^(?:Object|Array)$/.test(tag) ? tag.toLowerCase() : tag;
  return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}
