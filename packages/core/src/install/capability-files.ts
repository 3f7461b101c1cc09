import type { FileTree } from '../base/files/tree.ts';
import { findCapabilities } from '../kinds/skill/find-capabilities.ts';
import type { ComparedReleases } from '../model/api/changes.ts';
import { PLUGIN_DIRECTORY } from '../model/component.ts';
import type { ExtensionContents } from '../model/extension.ts';
import { formatItemId } from '../model/kind.ts';
import { SKILL_FILE } from '../model/skill-name.ts';

/**
 * Returns the paths of new or changed scripts and, for each item that gains another capability, the
 * files that declare such capabilities.
 */
export function listCapabilityFiles(
  comparison: ComparedReleases,
  { skills, components = [] }: ExtensionContents,
  files: FileTree,
): Set<string> {
  const prefixesBySkill = new Map(skills.map(({ name, directory }) => [name, `${directory}/`]));
  const subjects = [
    { ...comparison, prefix: '' },
    ...comparison.skills.map((skill) => ({
      ...skill,
      prefix: prefixesBySkill.get(skill.name) ?? '',
    })),
  ];
  const gainingComponentIds = new Set(
    comparison.parts?.flatMap(({ name, gained }) => (gained ? name : [])),
  );
  return new Set([
    ...components.flatMap((component) =>
      gainingComponentIds.has(formatItemId(component))
        ? `${PLUGIN_DIRECTORY}/${component.file}`
        : [],
    ),
    ...subjects.flatMap(
      ({ prefix, gained: { scripts = [], ...otherCapabilities } = {}, changedScripts = [] }) => {
        const declaringPaths =
          Object.keys(otherCapabilities).length === 0
            ? []
            : [...files].flatMap(([path, file]) => {
                const relativePath = path.startsWith(prefix) ? path.slice(prefix.length) : '';
                const { downloads, servers } =
                  (relativePath && findCapabilities([[relativePath, file]])) || {};
                return downloads ||
                  servers ||
                  relativePath.toUpperCase() === SKILL_FILE.toUpperCase()
                  ? relativePath
                  : [];
              });
        return [...scripts, ...changedScripts, ...declaringPaths].map((path) => prefix + path);
      },
    ),
  ]);
}
