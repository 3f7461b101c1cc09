import { createRequire } from 'node:module';

/** The built library. `require` loads it as published, without Vitest's transform. */
export const library = createRequire(import.meta.url)('../../packages/core/dist/index.js');

/** Opens the built library on a sandbox's project. */
export function openLibrary({ project, home }, options = {}) {
  return library.openProject({ cwd: project.root, home: home.root, env: project.env, ...options });
}
