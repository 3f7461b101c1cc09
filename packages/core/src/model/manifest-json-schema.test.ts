import { expect, test } from 'vitest';
import publishedSchema from '../../../../skillyard.schema.json' with { type: 'json' };
import { buildManifestJsonSchema } from './manifest-json-schema.ts';

test('skillyard.schema.json is current; `npm run schema` writes it', () => {
  expect(publishedSchema).toEqual(buildManifestJsonSchema());
});
