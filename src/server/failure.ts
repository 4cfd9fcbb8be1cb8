import { type ErrorCode, GroundwireError } from '../core/errors.ts';

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** What a caller is told. An error that groundwire didn't word may hold anything, so it is not passed on. */
export function failureOf(error: unknown): Failure {
  if (error instanceof GroundwireError) return { code: error.code, message: error.message };
  return { code: 'SERVER_FAILED', message: 'The server failed unexpectedly. Its log says where; please report it.' };
}

/** What the log is told. Messages may quote users' text, so it gets only the code, or where a crash happened. */
export function traceOf(error: unknown): string {
  if (error instanceof GroundwireError) return error.code;
  if (!(error instanceof Error)) return 'SERVER_FAILED';
  const { name, message, stack = '' } = error;
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length).split('\n') : [];
  return ['SERVER_FAILED', name, ...frames.filter((line) => /^\s+at /.test(line)).slice(0, 5)].join('\n');
}
