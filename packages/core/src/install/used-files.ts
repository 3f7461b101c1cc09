import { posix } from 'node:path';
import { getOwnProperty, memoize } from '../base/collections.ts';
import { isUnder } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { splitTree } from '../base/files/tree.ts';
import { KIND_HANDLERS } from '../kinds/table.ts';
import { PLUGIN_DIRECTORY } from '../model/component.ts';
import { createSelectionMatcher, type ExtensionSkill } from '../model/extension.ts';
import { readBundling } from '../model/formats/bundling.ts';
import type { PinnedExtension } from '../model/state.ts';

/**
 * Groups the files of a release by skill directory. `externalFiles` has the files that agents get
 * from outside the selected skills' directories, so it omits files that only unselected skills
 * reference.
 */
export function groupUsedFiles(
  files: FileTree,
  allSkills: readonly ExtensionSkill[],
  { only, layout, components = [] }: Pick<PinnedExtension, 'only' | 'layout' | 'components'>,
) {
  // An executable component may read any file of its plugin. A text component can only if it
  // references the plugin root.
  const usesPlugin = components.some(
    ({ kind, referencesPluginRoot }) =>
      referencesPluginRoot || KIND_HANDLERS[kind].placement !== 'file',
  );
  const getBundling = memoize((section: string) => readBundling(files, section, layout));
  function listSharedFiles({ name, section = '' }: ExtensionSkill): string[] {
    const bundling = getBundling(section);
    const fileIndexes = getOwnProperty(bundling?.skills, name)?.shared ?? [];
    return fileIndexes.map((fileIndex) =>
      posix.join(section, bundling?.files[fileIndex]?.[1] ?? ''),
    );
  }
  const selectedSkills = allSkills.filter(createSelectionMatcher(only));
  const sharedPaths = new Set(selectedSkills.flatMap(listSharedFiles));
  const splitBySkill = (skills: readonly ExtensionSkill[]) =>
    splitTree(
      files,
      skills.map(({ directory }) => directory),
    );
  const { subtrees, otherFiles } = splitBySkill(allSkills);
  const externalFiles = layout
    ? new Map(
        [...splitBySkill(selectedSkills).otherFiles].filter(
          ([path]) => sharedPaths.has(path) || (usesPlugin && isUnder(PLUGIN_DIRECTORY, path)),
        ),
      )
    : otherFiles;
  return { filesByDirectory: subtrees, externalFiles, listSharedFiles };
}
