import { join } from 'node:path';
import { SkillyardError } from '../base/errors.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import type { Layer } from '../model/layer.ts';
import { LOCAL_LOCKFILE, LOCAL_MANIFEST } from '../model/layer.ts';
import { parseManifest } from '../model/manifest.ts';
import type { LocalFiles } from '../model/snapshot/layer.ts';
import { readDataFile } from './records.ts';

const LOCAL_KEYS = ['$schema', 'extensions', 'resolutions'];

export function readLocalFiles({ root }: Layer, stat?: Stat): LocalFiles {
  const readFile = (name: string) => readDataFile(join(root, name), stat);
  const files = { manifest: readFile(LOCAL_MANIFEST), lockfile: readFile(LOCAL_LOCKFILE) };
  const manifest = parseManifest(files.manifest);
  const key = Object.keys(manifest).find((manifestKey) => !LOCAL_KEYS.includes(manifestKey));
  if (!key) return { files, manifest };
  throw new SkillyardError(
    'bad-manifest',
    `${files.manifest.path} has "${key}", which only the shared manifest may set.`,
    {
      hint: "Remove it, or move it to the project's manifest.",
    },
  );
}
