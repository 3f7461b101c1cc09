import {
  OpenAPIRegistry,
  OpenApiGeneratorV31,
  type ZodContentObject,
} from '@asteasolutions/zod-to-openapi';
import * as z from 'zod';
import type { Route } from './route.ts';
import { errorResponseSchema } from './schemas.ts';

const toJsonContent = (schema: z.ZodType) => ({ 'application/json': { schema } });
const FILE_CONTENT: ZodContentObject = {
  'text/plain': { schema: z.string() },
  'application/octet-stream': {},
};
const ERROR_RESPONSE = {
  description: 'The cause and the next step. After a 4xx, nothing has changed.',
  content: toJsonContent(errorResponseSchema),
};

export function buildOpenApiDocument(routes: readonly Route[], version: string) {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  for (const { id, method, path, summary, params, query, body, response } of routes) {
    registry.registerPath({
      operationId: id,
      method,
      path,
      summary,
      request: { params, query, body: body && { required: true, content: toJsonContent(body) } },
      responses: {
        200: { description: 'Done.', content: response ? toJsonContent(response) : FILE_CONTENT },
        default: ERROR_RESPONSE,
      },
    });
  }
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: { title: 'Skillyard', version },
    security: [{ token: [] }],
  });
}
