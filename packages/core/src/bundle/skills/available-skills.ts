import { posix } from 'node:path';
import { getField, selectFirstPerKey, sortBy } from '../../base/collections.ts';
import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { computeContentHash, listFileRecords } from '../../base/files/listing.ts';
import { listAncestorPaths } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { parseSkill, type SkillDocument } from '../../kinds/skill/parse.ts';
import { normalizeName } from '../../model/skill-name.ts';
import type { SkillLocation } from './locate.ts';

/** A parsed skill file of a source. `document` is undefined if the file is unusable. */
export interface ParsedSkill extends SkillLocation {
  path: string;
  document: SkillDocument | undefined;
  fileDiagnostics: Diagnostic[];
  /** See `ExtensionSkill.name`. */
  name: string;
  namedOnly?: true;
}

/** `defaultName` is used for a SKILL.md at the source's root that has no name. */
export function parseLocatedSkill(
  tree: FileTree,
  location: SkillLocation,
  defaultName: string,
): ParsedSkill {
  const { directory, fileName } = location;
  const path = directory ? `${directory}/${fileName}` : fileName;
  const file = tree.get(path) ?? { size: 0, chunks: () => [] };
  const { skill, diagnostics } = parseSkill(file, path, directory ? undefined : defaultName);
  // A root skill's directory is named after the skill, so the names cannot differ.
  const fileDiagnostics = diagnostics.filter(
    ({ code }) => directory !== '' || code !== 'name-mismatch',
  );
  const name = skill?.name ?? (normalizeName(posix.basename(directory)) || defaultName);
  return { ...location, path, document: skill, fileDiagnostics, name };
}

/** Returns the files in each of `directories`, keyed by their paths in the source. */
export function groupFilesByDirectory(
  tree: FileTree,
  directories: readonly string[],
): Map<string, FileTree> {
  const filesByDirectory = new Map(
    directories.map((directory): [string, FileTree] => [directory, new Map()]),
  );
  for (const [path, file] of directories.length > 0 ? tree : []) {
    for (const ancestor of listAncestorPaths(path)) filesByDirectory.get(ancestor)?.set(path, file);
  }
  return filesByDirectory;
}

export function createDuplicateNameWarning(
  usedDirectory: string,
  { name, path, document }: Pick<ParsedSkill, 'name' | 'path' | 'document'>,
) {
  const message = `${usedDirectory} is also called "${name}", and is used instead of this skill.`;
  return createWarning('duplicate-name', message, path, document?.keyLines.name);
}

function isInternal({ document }: ParsedSkill): boolean {
  return /^true$/i.test(String(getField(document?.frontmatter.metadata, 'internal')));
}

/**
 * Determines which skills of a source are available, and their names. Of skills with the same name
 * only the first is available, except that each plugin retains one, as `plugin:name`.
 */
export function selectAvailableSkills(
  tree: FileTree,
  defaults: readonly ParsedSkill[],
  nonDefaults: readonly ParsedSkill[],
) {
  // Using a skill's directory as the source selects that skill explicitly.
  const singleSkillPath = tree.get('package.json')?.singleSkillDirectory;
  const isNamedOnly = (skill: ParsedSkill) =>
    isInternal(skill) && skill.directory !== singleSkillPath;
  const isUsable = ({ document, path }: ParsedSkill) => document || tree.get(path)?.violation;
  const allSkills = [
    ...defaults.filter((skill) => !isNamedOnly(skill)),
    ...[...defaults.filter(isNamedOnly), ...nonDefaults].map(
      (skill): ParsedSkill => ({ ...skill, namedOnly: true }),
    ),
  ];
  const diagnostics = allSkills.flatMap((skill) =>
    isUsable(skill) || skill.namedOnly ? [] : skill.fileDiagnostics,
  );
  const byName = [...Map.groupBy(allSkills.filter(isUsable), ({ name }) => name).values()].map(
    (group) => {
      const peers = group.filter(({ namedOnly }) => namedOnly === group[0].namedOnly);
      // A symlink to a skill's directory yields the same skill again under another directory name.
      return sortBy(peers, ({ directory, name, plugin }) =>
        plugin || posix.basename(directory) === name || peers[0]?.directory === '' ? '0' : '1',
      );
    },
  );
  const duplicates = byName.filter((group) => group.length > 1).flat();
  const filesByDirectory = groupFilesByDirectory(
    tree,
    duplicates.map(({ directory }) => directory),
  );
  const computeSkillHash = ({ directory }: ParsedSkill) =>
    computeContentHash(
      listFileRecords(filesByDirectory.get(directory) ?? new Map()).map(([path, ...metadata]) => [
        path.slice(directory.length),
        ...metadata,
      ]),
    );

  const availableSkills = byName.flatMap((group): ParsedSkill[] => {
    if (group.length === 1) return group;
    const distinctSkills = selectFirstPerKey(group, computeSkillHash);
    const firstPerPlugin = selectFirstPerKey(distinctSkills, ({ plugin }) => plugin);
    const retainedSkills = distinctSkills[0]?.plugin
      ? firstPerPlugin.filter(({ plugin }) => plugin)
      : distinctSkills.slice(0, 1);
    for (const skill of distinctSkills)
      if (!skill.namedOnly && !retainedSkills.includes(skill))
        diagnostics.push(createDuplicateNameWarning(retainedSkills[0]?.directory || '.', skill));
    return retainedSkills.length > 1
      ? retainedSkills.map((skill) => ({ ...skill, name: `${skill.plugin}:${skill.name}` }))
      : retainedSkills;
  });
  return { availableSkills: sortBy(availableSkills, ({ directory }) => directory), diagnostics };
}
