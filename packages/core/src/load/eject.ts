import { join } from 'node:path';
import { SHARED_SKILLS_DIRECTORY } from '../agents/adapter.ts';
import { SkillyardError } from '../base/errors.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';

export function getUnusedEjectPath({ layer, scan }: LayerSnapshot, name: string): string {
  const root = resolveRealPath(joinPath(layer.base, SHARED_SKILLS_DIRECTORY));
  const path = joinPath(root, name);
  if (scan.entries.get(root)?.get(name)?.type !== 'other') return path;
  throw new SkillyardError('name-taken', `${path} exists, and is not managed by Skillyard.`, {
    hint: 'Move or rename it, then eject again.',
  });
}

export function assertSkillFilesExist(name: string, directory: string): void {
  if (!tryStat(join(directory, SKILL_FILE)))
    throw new SkillyardError('not-installed', `The files of "${name}" are missing.`, {
      hint: 'Run skillyard install first.',
    });
}
