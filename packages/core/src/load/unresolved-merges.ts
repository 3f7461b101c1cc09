import { basename, dirname } from 'node:path';
import type { Diagnostic } from '../base/diagnostic.ts';
import { readDirectoryTree, readFileTreeFromPaths } from '../base/files/directory.ts';
import { joinPath } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { findUnfinishedMerges } from '../kinds/skill/unfinished-merge.ts';
import type { SkillItem } from '../model/item.ts';
import { isSkillFile } from '../model/skill-name.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { ignorePermissionDenied } from './read-entries.ts';

const RESOLVE_MERGE_HINT = 'Keep the side that you want, and delete the other.';

/**
 * Finds the unresolved merge conflicts in all unmanaged skills, or only in the ejected skill
 * `skillName`.
 */
export function findUnresolvedMerges(snapshot: LayerSnapshot, skillName?: string): Diagnostic[] {
  // Conflict markers in the frontmatter can make a skill unparsable. Then only its diagnostic has
  // its path.
  const unreadableFiles = snapshot.scan.diagnostics.flatMap(({ path, code }) =>
    path && isSkillFile(basename(path)) && code !== 'outside-skill' ? path : [],
  );
  const extensionsByDirectory = new Map(
    Object.entries(snapshot.manifest.ejected ?? {}).flatMap(([name, { extension }]) => {
      const directory =
        findEjectedSkill(snapshot, name)?.directory ??
        unreadableFiles.map((file) => dirname(file)).find((path) => basename(path) === name);
      return directory && name === (skillName ?? name) ? [[directory, extension] as const] : [];
    }),
  );
  const pathsByDirectory = new Map<string, string[]>([
    ...unreadableFiles.map((file): [string, string[]] => [dirname(file), [basename(file)]]),
    ...snapshot.scan.skills.map(({ directory, file, summary }): [string, string[]] => [
      directory,
      [basename(file), ...summary.references, ...summary.scripts],
    ]),
  ]);
  return [
    ...[...extensionsByDirectory].flatMap(([directory, extension]) =>
      describeMergeConflicts(directory, readDirectoryTree(directory), extension),
    ),
    ...[...pathsByDirectory]
      .filter(([directory]) => !skillName && !extensionsByDirectory.has(directory))
      .flatMap(
        ([directory, paths]) =>
          ignorePermissionDenied(() =>
            describeMergeConflicts(directory, readFileTreeFromPaths(directory, paths)),
          ) ?? [],
      ),
  ];
}

function describeMergeConflicts(
  directory: string,
  files: FileTree,
  extension?: string,
): Diagnostic[] {
  return [...findUnfinishedMerges(files, extension)].map((diagnostic) => ({
    ...diagnostic,
    message: `${diagnostic.message} ${RESOLVE_MERGE_HINT}`,
    path: joinPath(directory, diagnostic.path ?? ''),
  }));
}

/**
 * Finds the unmanaged skill that `eject` created. `eject` writes to the directory that is scanned
 * first.
 */
export function findEjectedSkill({ scan }: LayerSnapshot, name: string): SkillItem | undefined {
  return scan.skills.find((skill) => skill.name === name);
}
