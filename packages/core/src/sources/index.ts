export { readJsonIn } from './extension/package-data.ts';
export { type Extension, readExtension, requireSkills } from './extension/read.ts';
export { openNpmClient } from './npm/client.ts';
export { integrityOf } from './npm/documents.ts';
export { downloadVersion } from './npm/source.ts';
export { pickVersion } from './npm/versions.ts';
export { openSession } from './session.ts';
export { sourceFor } from './source-for.ts';
export { isRepository, parseArgument, type Spec } from './spec.ts';
