import { GroundwireError } from './errors.ts';
import { demandOptions } from './options.ts';

/** Bounds on input, so that a mistake or a hostile file fails at once instead of exhausting the machine. */
export interface Limits {
  /** The size of one file. */
  readonly maxFileBytes: number;
  /** What a compressed file (DOCX, XLSX, PPTX, PDF) may unpack to. */
  readonly maxUnpackedBytes: number;
  /** The depth of JSON values, front matter and HTML or XML elements. */
  readonly maxNesting: number;
  /** In UTF-16 units, like the two below. */
  readonly maxQuestionLength: number;
  readonly maxAnswerLength: number;
  /** All the passages of one context together. */
  readonly maxContextLength: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxFileBytes: 2 ** 30,
  maxUnpackedBytes: 2 ** 27,
  maxNesting: 512,
  maxQuestionLength: 20_000,
  maxAnswerLength: 200_000,
  maxContextLength: 5_000_000,
};

const UNITS: Record<keyof Limits, string> = {
  maxFileBytes: 'bytes',
  maxUnpackedBytes: 'bytes unpacked',
  maxNesting: 'levels of nesting',
  maxQuestionLength: 'characters',
  maxAnswerLength: 'characters',
  maxContextLength: 'characters',
};

export function validateLimits(limits: Partial<Limits> = {}): void {
  demandOptions('`limits`', limits, DEFAULT_LIMITS);
}

/** Throws LIMIT_EXCEEDED when `actual` is past the limit. `what` is the subject of the message: "the question". */
export function checkLimit(name: keyof Limits, actual: number, what: string, limits?: Partial<Limits>): void {
  const limit = limits?.[name] ?? DEFAULT_LIMITS[name];
  if (actual <= limit) return;
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  throw new GroundwireError(
    'LIMIT_EXCEEDED',
    `${what} has more than ${limit.toLocaleString('en-US')} ${UNITS[name]}; raise \`limits.${name}\` or ${flag} to allow it`,
  );
}
