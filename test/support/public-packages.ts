import { homedir } from 'node:os';
import { join } from 'node:path';
import { createTempDirectory, openTestDirectory } from './sandbox.ts';

/** Whether tests may download from the registry that this machine's npm uses. */
export const canDownloadPackages = process.env.SKILLYARD_TEST_PACKAGES === '1';

/**
 * Creates an empty git project for a user with an empty home directory and this machine's registry
 * settings.
 */
export function createOnlineProject() {
  // npm exports its whole configuration to a script, such as the one that runs the tests.
  const inheritedEnv = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(?:registry|userconfig)$)/.test(name),
  );
  const project = openTestDirectory(createTempDirectory(), {
    npm_config_userconfig: join(homedir(), '.npmrc'),
    ...Object.fromEntries(inheritedEnv),
    HOME: createTempDirectory(),
    SKILLYARD_HOME: createTempDirectory(),
  });
  project.git('init', '-q');
  return project;
}
