import { isJsonEqual } from '../base/collections.ts';
import type { FileTree } from '../base/files/tree.ts';
import { splitTree } from '../base/files/tree.ts';
import { findItemCapabilities } from '../kinds/capabilities.ts';
import { findCapabilities } from '../kinds/skill/find-capabilities.ts';
import { findFormat1Capabilities } from '../kinds/skill/format-1-capabilities.ts';
import { failsThroughSymlink } from '../kinds/skill/main-module.ts';
import { parseSkill, type SkillDocument } from '../kinds/skill/parse.ts';
import type { Capabilities } from '../model/capabilities.ts';
import type { ExtensionContents, ExtensionSkill } from '../model/extension.ts';
import { SKILL_FILE } from '../model/skill-name.ts';

/**
 * Finds the capabilities of each skill of an extension, and of its other files. `documents` has the
 * already parsed skills, by directory.
 */
export function findExtensionCapabilities(
  skills: readonly ExtensionSkill[],
  files: FileTree,
  documents?: ReadonlyMap<string, SkillDocument>,
): Pick<ExtensionContents, 'skills' | 'capabilities' | 'sectionCapabilities'> {
  const { subtrees, otherFiles } = splitTree(
    files,
    skills.map(({ directory }) => directory),
  );
  const sections = new Set(skills.flatMap(({ section }) => section || []));
  const sharedFiles = Map.groupBy(otherFiles, ([path]) => {
    const section = path.split('/', 2).join('/');
    return sections.has(section) ? section : '';
  });
  const scanSection = (section: string) => findCapabilities(sharedFiles.get(section) ?? []);

  return {
    capabilities: scanSection(''),
    ...(sections.size > 0 && {
      sectionCapabilities: Object.fromEntries(
        [...sections].map((section) => [section, scanSection(section) ?? {}]),
      ),
    }),
    skills: skills.map((skill) => {
      const { directory, rewrittenFileName, name } = skill;
      const skillEntries = [...(subtrees.get(directory) ?? [])];
      const file =
        files.get(`${directory}/${rewrittenFileName}`) ?? files.get(`${directory}/${SKILL_FILE}`);
      const document =
        documents?.get(directory) ?? (file && parseSkill(file, SKILL_FILE, name).skill);
      const capabilities = findItemCapabilities({ kind: 'skill', files: skillEntries, document });
      // Earlier releases missed some hooks and servers, and nothing else.
      const detectedCapabilities =
        capabilities?.hooks || capabilities?.servers
          ? findCapabilities(skillEntries, document)
          : capabilities;
      const omitIfCurrent = (other?: Capabilities) =>
        isJsonEqual(capabilities, other) ? undefined : (other ?? {});
      const needsCopy =
        skillEntries.some(([path, file]) => failsThroughSymlink(path, file)) || undefined;
      return {
        ...skill,
        capabilities,
        format1Capabilities: omitIfCurrent(
          document && findFormat1Capabilities(skillEntries, document),
        ),
        legacyCapabilities: omitIfCurrent(detectedCapabilities),
        needsCopy: skill.needsCopy ?? needsCopy,
      };
    }),
  };
}
