import { formatLimitedList } from './format.ts';

export interface SkillyardErrorOptions {
  /** What the user can do next. */
  hint?: string | undefined;
  /** The files, names or options that the message refers to, one per entry. */
  details?: readonly string[] | undefined;
  cause?: unknown;
}

/** The class of all expected failures. `code` is stable; see docs/errors.md. */
export class SkillyardError extends Error {
  override readonly name = 'SkillyardError';
  readonly code: string;
  readonly hint: string | undefined;
  readonly details: readonly string[];

  constructor(
    code: string,
    message: string,
    { hint, details = [], cause }: SkillyardErrorOptions = {},
  ) {
    super(maskCredentials(message), { cause });
    this.code = code;
    this.hint = hint && maskCredentials(hint);
    this.details = details.map(maskCredentials);
  }
}

export function maskCredentials(text: string): string {
  return text
    .replace(/(https?:\/\/)[^\s/]+@/gi, '$1***@')
    .replace(/(:\/\/[^\s/:@]*:)[^\s/]+@/g, '$1***@')
    .replace(/([?&][\w-]*(?:token|key|signature|secret|password)=)[^\s&]+/gi, '$1***');
}

/** Returns the `code` of a system or library error. */
export function getErrorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FREE_SPACE_HINT =
  'Free some space (`skillyard cache prune` may help), then run the command again.';
const GRANT_ACCESS_HINT =
  'Make it accessible to this user, or point SKILLYARD_HOME at a writable directory.';
const SYSTEM_ERRORS: Record<string, [code: string, cause: string, hint: string]> = {
  ENOSPC: ['disk-full', 'No space is left on the disk', FREE_SPACE_HINT],
  EDQUOT: ['disk-full', 'The disk quota is exceeded', FREE_SPACE_HINT],
  EACCES: ['permission-denied', 'Permission was denied', GRANT_ACCESS_HINT],
  EPERM: ['permission-denied', 'Permission was denied', GRANT_ACCESS_HINT],
  EROFS: ['permission-denied', 'The file system is read-only', GRANT_ACCESS_HINT],
};

/** Converts any thrown value to a `SkillyardError`, so that all errors are displayed uniformly. */
export function toSkillyardError(error: unknown): SkillyardError {
  if (error instanceof SkillyardError) return error;
  // Disposing a resource failed while another error was propagating. The suppressed error is the
  // cause.
  if (error instanceof SuppressedError) return toSkillyardError(error.suppressed);
  const systemError = SYSTEM_ERRORS[getErrorCode(error) ?? ''];
  if (systemError) {
    const [code, cause, hint] = systemError;
    return new SkillyardError(code, `${cause} (${getErrorMessage(error)})`, { hint, cause: error });
  }
  if (error instanceof Error && 'syscall' in error) {
    return new SkillyardError('system-error', error.message, {
      hint: 'Fix the reported problem, then run the command again.',
      cause: error,
    });
  }
  return new SkillyardError('internal-error', getErrorMessage(error), {
    hint: 'This is a bug in Skillyard. Run again with SKILLYARD_DEBUG=1 and report the output.',
    cause: error,
  });
}

const MAX_CHOICES = 40;

/** Formats `choices` for a hint. Above `MAX_CHOICES`, keeps the names most similar to `input`. */
export function formatChoices(choices: Iterable<string>, input: string): string {
  const sortedChoices = [...new Set(choices)].sort();
  if (sortedChoices.length <= MAX_CHOICES) return sortedChoices.join(', ');
  const letterPairs = [
    ...input
      .toLowerCase()
      .slice(0, 100)
      .matchAll(/(?=(..))/g),
  ].map(([, pair = '']) => pair);
  const computeSimilarity = (name: string) =>
    letterPairs.filter((pair) => name.includes(pair)).length;
  return formatLimitedList(
    sortedChoices.sort((a, b) => computeSimilarity(b) - computeSimilarity(a)),
    MAX_CHOICES,
  );
}

/** Creates the error for a `name` that is not in `choices`. The hint lists `choices`. */
export function createUnknownNameError(
  kind: string,
  name: string,
  choices: Iterable<string>,
  location = 'here',
): SkillyardError {
  const formattedChoices = formatChoices(choices, name);
  return new SkillyardError(
    `unknown-${kind}`,
    `There is no ${kind === 'part' ? 'component' : kind} called "${name}" ${location}.`,
    {
      hint: formattedChoices
        ? `Choose from: ${formattedChoices}`
        : `There is none ${location}. See what applies with skillyard list.`,
    },
  );
}

/** Returns undefined if `operation` throws an error whose code matches `codePattern`, by default any. */
export function ignoreErrors<T>(operation: () => T, codePattern?: RegExp): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codePattern && !codePattern.test(getErrorCode(error) ?? '')) throw error;
    return undefined;
  }
}

/** Returns a `SkillyardError` thrown by `operation`; rethrows other errors. */
export function tryCatch<T>(operation: () => T): T | SkillyardError {
  try {
    return operation();
  } catch (error) {
    if (error instanceof SkillyardError) return error;
    throw error;
  }
}

/** Like `tryCatch`, but returns undefined instead of the error. */
export function tryOrUndefined<T>(operation: () => T): T | undefined {
  const result = tryCatch(operation);
  return result instanceof SkillyardError ? undefined : result;
}
