import { toSkillyardError } from '@skillyard/core/base';
import { toErrorOutput } from '@skillyard/core/commands';
import type { ErrorHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ServedSkills } from '../served-skills.ts';

/** The HTTP status of each client error code. Any other error gets 500. */
const STATUS_BY_ERROR_CODE: Record<string, ContentfulStatusCode> = {
  'bad-request': 400,
  usage: 400,
  'bad-budget': 400,
  'bad-name': 400,
  'unknown-format': 400,
  'unknown-extension': 400,
  'ambiguous-name': 400,
  unauthorized: 401,
  'bad-host': 403,
  'bad-origin': 403,
  'outside-skill': 403,
  'read-only': 403,
  'unknown-route': 404,
  'unknown-skill': 404,
  'unknown-part': 404,
  'unknown-file': 404,
  'unknown-choice': 404,
  'wrong-method': 405,
  'name-taken': 409,
  'hand-written-wins': 409,
  'linked-skill': 409,
  'disabled-globally': 409,
  'edited-skill': 409,
  'needs-approval': 409,
  'no-home': 409,
  'body-too-large': 413,
  'not-json': 415,
  'limit-exceeded': 422,
};

export function createErrorHandler({ warn }: ServedSkills): ErrorHandler {
  return (thrown, c) => {
    const error = toSkillyardError(thrown);
    const { code, message } = error;
    // A PUT names its skills in the body, so an unknown one is a bad request and not a missing
    // resource.
    const isInBody = code === 'unknown-skill' && c.req.method === 'PUT';
    const status = isInBody ? 400 : (STATUS_BY_ERROR_CODE[code] ?? 500);
    // The settings page displays errors itself and polls every few seconds, so its errors are not
    // logged.
    const isPoll = c.req.path.startsWith('/settings/fragments/');
    if (status === 500 && !isPoll) warn(`${c.req.method} ${c.req.path}: ${message}`);
    return c.json(toErrorOutput(error), status);
  };
}
