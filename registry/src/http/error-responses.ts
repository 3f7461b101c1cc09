import { getOwnProperty, SkillyardError } from '@skillyard/core/base';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { FAILURE_WINDOW_SECONDS } from '../access/sign-in.ts';
import type { Log } from '../log.ts';

/** HTTP statuses by error code. Any other SkillyardError is a client error, with status 400. */
const STATUSES: Record<string, ContentfulStatusCode> = {
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  'unknown-user': 404,
  'unknown-token': 404,
  'not-supported': 405,
  'version-exists': 409,
  'changed-meanwhile': 409,
  'mirror-paused': 409,
  withdrawn: 410,
  'too-large': 413,
  'limit-exceeded': 413,
  'too-many-failures': 429,
  'server-error': 500,
  'provider-unavailable': 502,
};

const HEADERS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': String(FAILURE_WINDOW_SECONDS) },
};

/**
 * Converts an error to a response's error, status and headers. The cause of an unexpected error is
 * only logged.
 */
export function toErrorResponse(thrown: Error, log: Log) {
  let error: SkillyardError;
  if (thrown instanceof SkillyardError) error = thrown;
  else {
    log.error('server-error', { error: thrown.stack });
    error = new SkillyardError('server-error', 'The registry had an internal error.', {
      hint: 'Try again. Its log has the cause.',
    });
  }
  const status = getOwnProperty(STATUSES, error.code) ?? 400;
  return { error, status, headers: HEADERS[status] ?? {} };
}

/** npm prints only the `error` field, so it carries the message, the details and the hint. */
export function toErrorBody({ code, message, details, hint }: SkillyardError) {
  return { error: [message, ...details, hint].filter(Boolean).join('\n'), code };
}
