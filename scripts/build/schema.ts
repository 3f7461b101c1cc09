import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildManifestJsonSchema } from '../../packages/core/src/model/manifest-json-schema.ts';
import { checkoutRoot } from '../checkout.ts';

export function writeSchema(): Promise<void> {
  const text = `${JSON.stringify(buildManifestJsonSchema(), null, 2)}\n`;
  return writeFile(join(checkoutRoot, 'skillyard.schema.json'), text);
}
