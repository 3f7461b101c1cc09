import { SkillyardError } from '../../base/errors.ts';
import type { PickSkills } from '../../model/api/options.ts';
import { createSelectionMatcher, DEFAULT_SKILLS } from '../../model/extension.ts';
import type { ExtensionEntry } from '../../model/manifest-schema.ts';
import { listAvailableSkills, readAdditionSource } from '../available-skills.ts';
import { listSelectors } from '../extension-entries.ts';
import type { Addition } from './addition.ts';

/** The maximum number of default skills that are selected without a prompt. */
const MAX_SKILLS_WITHOUT_PROMPT = 15;

/**
 * Prompts the user to select from a large collection or a marketplace. Returns undefined if no
 * prompt is needed.
 */
export async function promptForSkills(
  addition: Addition,
  previousEntry: ExtensionEntry | undefined,
  pick: PickSkills,
): Promise<readonly string[] | undefined> {
  const { name, release } = addition;
  const extension = await readAdditionSource(addition, await release.getFiles());
  const { skills, plugins = [] } = extension.contents;
  const defaultSkills = skills.filter(({ isOptIn }) => !isOptIn);
  const isLarge =
    defaultSkills.length > MAX_SKILLS_WITHOUT_PROMPT ||
    (plugins.length > 1 && defaultSkills.length > 1);
  const isSelected = createSelectionMatcher(listSelectors(previousEntry));
  if (!(isLarge || addition.pin) || defaultSkills.every(isSelected)) return undefined;
  const selectedNames = new Set(skills.filter(isSelected).map((skill) => skill.name));
  const availableSkills = listAvailableSkills(extension).flatMap((skill) =>
    selectedNames.has(skill.name)
      ? []
      : { ...skill, needs: skill.needs.filter((dependency) => !selectedNames.has(dependency)) },
  );
  const pickedNames = await pick({
    extension: name,
    version: release.version,
    skills: availableSkills,
    taken: selectedNames.size,
  });
  if (pickedNames.length === 0) {
    throw new SkillyardError('cancelled', 'No skill was picked.', { hint: 'Nothing was changed.' });
  }
  const requestedNames = new Set([...selectedNames, ...pickedNames]);
  if (!defaultSkills.every((skill) => requestedNames.has(skill.name))) return pickedNames;
  // Selecting every default skill also selects the skills that the source adds later.
  return [
    DEFAULT_SKILLS,
    ...skills.flatMap((skill) =>
      skill.isOptIn && requestedNames.has(skill.name) ? skill.name : [],
    ),
  ];
}
