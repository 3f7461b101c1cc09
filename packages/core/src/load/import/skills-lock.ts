import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { getStringField, isRecord } from '../../base/collections.ts';
import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { tryStat } from '../../base/files/disk.ts';
import { readJsonFile } from '../../base/files/json-file.ts';
import { getParentPath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { isGlobal, type Layer } from '../../model/layer.ts';
import { normalizeName } from '../../model/skill-name.ts';
import type { InstallRecord } from './install-record.ts';

export const SKILLS_LOCK = 'skills-lock.json';

/**
 * Reads the records of the `skills` CLI. `entries` lists the paths in the agents' directories, by
 * name.
 */
export function readSkillsLockRecords(
  layer: Layer,
  context: Context,
  entries: ReadonlyMap<string, string[]>,
): InstallRecord[] {
  const path = getSkillsLockPath(layer, context);
  if (!tryStat(path)) return [];
  const { skills } = readJsonFile(path);
  if (!isRecord(skills)) {
    throw new SkillyardError('bad-package', `${path} has no "skills" object.`, {
      hint: 'Restore it from git, or add its sources one by one with `skillyard add`.',
    });
  }
  return Object.entries(skills).map(([key, record]) => {
    const name = normalizeName(key);
    const skillPath = getStringField(record, 'skillPath')?.replaceAll('\\', '/');
    return {
      tool: 'skills',
      ...parseRecordSource(record),
      from: layer.base,
      selectSkills: ({ byName }) => [byName.get(name) ?? []].flat(),
      name,
      directory: skillPath && getParentPath(skillPath),
      entries: entries.get(name) ?? [],
      recordedHash:
        getStringField(record, 'computedHash') ?? getStringField(record, 'skillFolderHash'),
    };
  });
}

function getSkillsLockPath(layer: Layer, { home, env }: Context): string {
  if (!isGlobal(layer)) return join(layer.root, SKILLS_LOCK);
  const directory = env.XDG_STATE_HOME ? join(env.XDG_STATE_HOME, 'skills') : join(home, '.agents');
  return join(directory, '.skill-lock.json');
}

function parseRecordSource(record: unknown) {
  const readField = (key: string) => getStringField(record, key)?.trim() || undefined;
  const source = readField('source') ?? '';
  const url = readField('sourceUrl') ?? source;
  const withRef = (remote: string) => ({ source: remote, ref: readField('ref') });
  switch (readField('sourceType')?.toLowerCase()) {
    case 'node_modules':
      return { source: `dep:${source}` };
    case 'local':
      return { source: `file:${source}` };
    case 'well-known':
      return { source: readField('sourceBaseUrl') ?? url.replace(/\/\.well-known\/.*/, '') };
    case 'github':
      return withRef(source.includes(':') ? toGitUrl(source) : `github:${source}`);
    case 'gitlab':
      return withRef(url.includes(':') ? toGitUrl(url) : `gitlab:${url}`);
    case 'git':
      return withRef(toGitUrl(url));
    default:
      return { source: url };
  }
}

function toGitUrl(url: string): string {
  return url.replace(/^(?=(?:https?|ssh|file):\/\/)/, 'git+');
}

/** Hashes a directory as the `skills` CLI does: each path and its bytes, in locale order. */
export function computeSkillsCliHash(files: FileTree): string {
  const hash = createHash('sha256');
  for (const [path, file] of [...files].sort(([a], [b]) => a.localeCompare(b))) {
    hash.update(path);
    for (const chunk of file.chunks()) hash.update(chunk);
  }
  return hash.digest('hex');
}
