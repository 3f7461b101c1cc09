import { basename, dirname, resolve } from 'node:path';
import { readLinkTarget } from '../../base/files/disk.ts';
import { toPortablePath } from '../../base/files/paths.ts';
import type { InstallRecord } from './install-record.ts';

const PACKAGE_SKILL_PATTERN = /^(?:(.*)\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\/(skills\/.+)$/;

/** skills-npm writes no record, but its symlinks, `npm-<package>-<skill>`, point into node_modules. */
export function findSkillsNpmRecords(root: string, paths: readonly string[]): InstallRecord[] {
  const links = paths.flatMap((path) => {
    const rawTarget = basename(path).startsWith('npm-') && readLinkTarget(path);
    return rawTarget
      ? { path, target: toPortablePath(root, resolve(dirname(path), rawTarget)) }
      : [];
  });
  return [...Map.groupBy(links, ({ target }) => target)].flatMap(
    ([target, group]): InstallRecord | [] => {
      const [, parentPath = '', packageName, directory] = PACKAGE_SKILL_PATTERN.exec(target) ?? [];
      if (!directory) return [];
      const isWorkspace = parentPath !== '' && !/^\.\.|node_modules/.test(parentPath);
      return {
        tool: 'skills-npm',
        source: `dep:${packageName}${isWorkspace ? `#${parentPath}` : ''}`,
        from: root,
        selectSkills: ({ byDirectory }) => [byDirectory.get(directory) ?? []].flat(),
        name: basename(directory),
        entries: group.map(({ path }) => path),
      };
    },
  );
}
