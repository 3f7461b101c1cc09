import { getErrorMessage, SkillyardError } from '@skillyard/core/base';
import type { ChangeReport } from '@skillyard/core/commands';
import type { Snapshot } from '@skillyard/core/runtime';
import type { Context as RequestContext } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import type { ChangeResponse } from '../api-types.ts';
import { changeOutcomeSchema } from './schemas.ts';

/** The definition of a route, used both to serve it and to describe it in the OpenAPI document. */
export interface Route<Body = unknown> {
  id: string;
  method: 'get' | 'put' | 'patch' | 'post';
  /** In OpenAPI syntax. `{path}` matches the remainder of the URL path. */
  path: string;
  summary: string;
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType<Body>;
  /** The schema of a JSON response. A route without one sends a file. */
  response?: z.ZodType;
  /** Set if the response has no token counts or edited flags, so that fewer files are checked. */
  purpose?: 'prompt';
  handle(c: RequestContext, snapshot: Snapshot, body: Body): Response | Promise<Response>;
}

export function defineRoute<Body>(definition: Route<Body>): Route {
  return definition;
}

const MAX_BODY_BYTES = 1024 * 1024;

export const limitBody = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError() {
    throw new SkillyardError('body-too-large', 'The body is over the limit of 1 MiB.', {
      hint: 'Send names only.',
    });
  },
});

export async function readBody<Body>(c: RequestContext, schema: z.ZodType<Body>): Promise<Body> {
  if (!/^application\/json\s*(?:;|$)/i.test(c.req.header('content-type') ?? '')) {
    throw new SkillyardError('not-json', 'The body is not marked as JSON.', {
      hint: 'Send "Content-Type: application/json".',
    });
  }
  const hint = 'GET /openapi.json describes every body.';
  const value = await c.req.json().catch((cause) => {
    throw new SkillyardError('bad-request', `The body is not JSON: ${getErrorMessage(cause)}`, {
      hint,
    });
  });
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const violations = error.issues
    .slice(0, 10)
    .map(({ path, message }) => `${z.core.toDotPath(path) || 'body'}: ${message}`);
  throw new SkillyardError(
    'bad-request',
    `The body has the wrong shape: ${violations.join('; ')}`,
    {
      hint,
    },
  );
}

/** Drops the fields of `report` that the HTTP API does not return. */
export function toChangeResponse(report: ChangeReport): ChangeResponse {
  return changeOutcomeSchema.parse(report);
}
