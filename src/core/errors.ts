export type ErrorCode =
  | 'INVALID_INPUT'
  | 'INVALID_OPTION'
  | 'LIMIT_EXCEEDED'
  | 'SOURCE_NOT_FOUND'
  | 'EMPTY_SOURCE'
  | 'UNREADABLE_FILE'
  | 'WRITE_FAILED'
  | 'MODEL_UNAVAILABLE'
  | 'MODEL_UNSUPPORTED'
  | 'MODEL_FAILED'
  | 'INDEX_INCOMPATIBLE'
  | 'UNAUTHORIZED'
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  | 'SERVER_BUSY'
  | 'SERVER_FAILED'
  | 'STORE_FAILED';

/** The one error that groundwire throws. `code` is stable; `message` names the cause and what to do. */
export class GroundwireError extends Error {
  override readonly name = 'GroundwireError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and database drivers put on their errors, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  // Not by `instanceof Error`, which is false for Node's own errors inside Jest.
  const code: unknown = Object(error).code;
  return typeof code === 'string' ? code : undefined;
}

/** The same error, saying which of several rows it is about, if a row can be to blame. `index` counts from 0. */
export function inRow(error: unknown, index: number): unknown {
  const isOfRow = error instanceof GroundwireError && ['INVALID_INPUT', 'LIMIT_EXCEEDED'].includes(error.code);
  return isOfRow ? new GroundwireError(error.code, `Row ${index + 1}: ${error.message}`, { cause: error }) : error;
}
