import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorCode, getErrorMessage } from '@skillyard/core/base';
import type { Log } from '../log.ts';
import type { Database } from '../storage/database.ts';
import { adoptRelease } from './adopt.ts';
import { prepareRelease } from './release.ts';

/** Publishes the tarballs in `directory`, without replacing anything that the registry already has. */
export async function seedRegistry(database: Database, directory: string, log: Log): Promise<void> {
  for (const file of readdirSync(directory).filter((name) => name.endsWith('.tgz'))) {
    const release = prepareRelease(readFileSync(join(directory, file)), {});
    const { name, version } = release;
    try {
      const outcome = await database.write((writer) =>
        adoptRelease(writer, release, { user: null }),
      );
      if (outcome !== 'known') log.info('seeded', { name, version });
    } catch (error) {
      if (!['version-exists', 'forbidden', 'mirror-paused'].includes(getErrorCode(error) ?? ''))
        throw error;
      log.warn('not-seeded', { name, version, error: getErrorMessage(error) });
    }
  }
}
