import { resolve } from 'node:path';
import { resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { isInside, isUnder, joinPath, toPortablePath } from '../base/files/paths.ts';
import { listIndexedPaths, locateInstalledCopy } from '../load/file-index.ts';
import { isSkillFile } from '../model/skill-name.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { createIgnoredFilesMatcher } from '../sources/path/local-directory.ts';
import { parseSpec } from '../sources/spec.ts';

/** With a pin from an earlier release, an installed copy may contain files that its source ignores. */
export function listIgnoredAtSource(
  { layer, state, gitIgnore }: LayerSnapshot,
  skillDirectory: string,
): string[] {
  const directory = resolveRealPath(skillDirectory);
  return (state?.extensions ?? []).flatMap((extension) => {
    const copy = locateInstalledCopy(layer, extension.copy);
    if (!isInside(copy.directory, directory)) return [];
    const spec = parseSpec(extension.name, extension.spec);
    if (!spec.directoryPath) return [];
    const source = resolveRealPath(resolve(layer.root, spec.directoryPath));
    const isIgnored = createIgnoredFilesMatcher(gitIgnore, source);
    const skillPath = toPortablePath(copy.directory, directory);
    const sourcePrefix = tryLstat(joinPath(source, skillPath)) ? `${skillPath}/` : '';
    return listIndexedPaths(copy)
      .filter((path) => isUnder(skillPath, path))
      .map((path) => path.slice(skillPath.length + 1))
      .filter((path) => !isSkillFile(path) && tryLstat(joinPath(source, sourcePrefix + path)))
      .filter((path) => isIgnored(sourcePrefix + path, false));
  });
}
