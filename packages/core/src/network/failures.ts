import { getStringField } from '../base/collections.ts';
import { getErrorCode, getErrorMessage, SkillyardError } from '../base/errors.ts';
import { formatCount } from '../base/format.ts';
import { formatLimitMessage, type Limit, limits } from '../base/limits.ts';
import { getRetryAfterSeconds, MAX_RETRY_AFTER_SECONDS, TRANSIENT_ERROR_CODE } from './retries.ts';

/** Returns the HTTP status of a failed request, also after `toRequestError` has wrapped the error. */
export function getHttpStatus(error: unknown): number | undefined {
  if (error instanceof SkillyardError) return getHttpStatus(error.cause);
  return (error as { statusCode?: number } | undefined)?.statusCode;
}

export function createWithdrawnError(
  subject: string,
  reason: string | undefined,
  cause?: unknown,
): SkillyardError {
  return new SkillyardError(
    'withdrawn',
    `${subject} was withdrawn${reason ? `: ${reason}` : '.'}`,
    {
      hint: 'Move to another version with skillyard update, or outside the range with skillyard add.',
      cause,
    },
  );
}

/**
 * Converts the failure of a request for `subject` to `url`. `blockedReasons` explains unsent
 * credentials.
 */
export function toRequestError(
  cause: unknown,
  { subject, url, limit }: { subject: string; url: string; limit: Limit },
  blockedReasons: readonly string[],
  maskSecrets: (text: string) => string,
): unknown {
  const { type, syscall, body } = cause as { type?: string; syscall?: string; body?: unknown };
  if (cause instanceof SkillyardError || (!type && /^(?:write|open|mkdir)$/.test(syscall ?? ''))) {
    return cause;
  }
  const host = URL.parse(url)?.host ?? url;
  const status = getHttpStatus(cause);
  const serverMessages = maskSecrets(getStringField(body, 'error') ?? '')
    .slice(0, 2000)
    .split('\n')
    .filter(Boolean);
  const createError = (code: string, message: string, hint: string, details = serverMessages) =>
    new SkillyardError(code, maskSecrets(message), { hint, details, cause });
  const responseSummary = `${host} responded with ${status} for ${subject}.`;
  if (getErrorCode(cause) === 'EOTP') {
    return createError(
      'otp-required',
      `${host} asks for a one-time password.`,
      'Pass it with --otp.',
    );
  }
  if (status === 401 || status === 403) {
    const hint = `Sign in with npm login, or set //${host}/:_authToken in your own .npmrc.`;
    return createError('unauthorized', `Access was denied: ${responseSummary}`, hint, [
      ...serverMessages,
      ...blockedReasons,
    ]);
  }
  if (status === 404) {
    const hint = 'Check the name. A private package needs its registry and a token in .npmrc.';
    return createError('not-found', `Not found: ${responseSummary}`, hint, [...blockedReasons]);
  }
  if (status === 410) return createWithdrawnError(subject, serverMessages.join(' '), cause);
  const waitSeconds = getRetryAfterSeconds(cause);
  if (waitSeconds > 0) {
    const hint = `Try again after that. Skillyard itself waits ${MAX_RETRY_AFTER_SECONDS} seconds at most.`;
    return createError(
      'registry-error',
      `${responseSummary} It asks for a wait of ${formatCount(waitSeconds, 'second')}.`,
      hint,
    );
  }
  if (status) {
    const isTransient = TRANSIENT_ERROR_CODE.test(`E${status}`);
    return createError(
      'registry-error',
      responseSummary,
      isTransient ? 'Try again later.' : 'Correct the reported problem.',
    );
  }
  if (getErrorCode(cause) === 'ETOOLARGE') {
    const message = formatLimitMessage(limit, `What ${host} sent for ${subject}`);
    const hint =
      limit === limits.document
        ? 'Check the registry in .npmrc.'
        : 'Use a smaller version or a subdirectory, or ask its author to split it.';
    return createError('limit-exceeded', message, hint);
  }
  if (type === 'invalid-json') {
    const message = `The response of ${host} for ${subject} is not JSON.`;
    return createError(
      'registry-error',
      message,
      'Check the registry in .npmrc, and any sign-in page of a proxy.',
    );
  }
  const hint = 'Check the network and the registry in .npmrc.';
  if (/timeout/i.test(`${type}${getErrorCode(cause)}`)) {
    return createError('timeout', `The request to ${host} for ${subject} timed out.`, hint);
  }
  return createError(
    'network-error',
    `Could not get ${subject} from ${host}: ${getErrorMessage(cause)}`,
    hint,
  );
}
