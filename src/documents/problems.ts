import { type ErrorCode, GroundwireError, messageOf, systemCodeOf } from '../core/errors.ts';

/** Why a folder, a file or a part of one was left out. */
export interface Problem {
  /** The id of the file or folder. */
  readonly file: string;
  readonly code: ErrorCode;
  /** The cause, without the file's name: "line 7: `text` is missing". */
  readonly message: string;
  /** Set when only this line's row was left out. */
  readonly line?: number;
  /** Set when only these pages were left out. With neither, the whole file or folder was. */
  readonly pages?: readonly number[];
  /** Set when nothing was left out, but the file was read on a guess that is worth checking. */
  readonly isGuess?: boolean;
}

export function concernsWholeFile({ line, pages, isGuess }: Problem): boolean {
  return line === undefined && pages === undefined && !isGuess;
}

const SYSTEM_CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder, not a file',
  ELOOP: 'the link leads back to itself',
  ENOENT: 'the file, or what it links to, does not exist',
  ERR_STRING_TOO_LONG: 'the text is too long for one document; split the file',
};

function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[systemCodeOf(error) ?? ''] ?? messageOf(error);
}

export function problemOf(file: string, error: unknown): Problem {
  return { file, code: error instanceof GroundwireError ? error.code : 'UNREADABLE_FILE', message: causeOf(error) };
}

/** The error for a path that the user named, where there is nothing else to carry on with. */
export function errorAtPath(path: string, error: unknown): GroundwireError {
  if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) {
    return new GroundwireError('SOURCE_NOT_FOUND', `${path}: no such file or folder`, { cause: error });
  }
  return new GroundwireError(problemOf(path, error).code, `${path}: ${causeOf(error)}`, { cause: error });
}

export function errorAtLine(line: number, error: unknown): GroundwireError {
  const code = error instanceof GroundwireError ? error.code : 'INVALID_INPUT';
  return new GroundwireError(code, `line ${line}: ${messageOf(error)}`, { cause: error });
}

export function invalid(message: string): GroundwireError {
  return new GroundwireError('INVALID_INPUT', message);
}

export function unreadable(message: string, cause?: unknown): GroundwireError {
  return new GroundwireError('UNREADABLE_FILE', message, { cause });
}
