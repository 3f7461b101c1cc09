import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { createFileStore } from '../base/file-store.ts';
import { tryStat } from '../base/files/disk.ts';
import { createTemporaryHomePath } from '../base/staging.ts';
import { createProjectLayer, type Layer } from '../model/layer.ts';

/** Opens the store of the projects in which this user has installed. */
export function openProjectStore(context: Context) {
  return createFileStore(join(context.skillyardHome, 'projects'), () =>
    createTemporaryHomePath(context),
  );
}

/** Lists the recorded projects that still exist. */
export function listKnownProjects(context: Context): Layer[] {
  return openProjectStore(context).values().filter(tryStat).sort().map(createProjectLayer);
}
