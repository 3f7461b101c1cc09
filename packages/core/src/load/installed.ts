import { sortBy } from '../base/collections.ts';
import { createErrorDiagnostic, createWarning, type Diagnostic } from '../base/diagnostic.ts';
import { joinPath, toPortablePath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { isRacy } from '../base/files/stat-cache.ts';
import { hasCurrentResources, withCurrentResources } from '../kinds/skill/stored-resources.ts';
import { INSTALL_ONLY_DIAGNOSTIC_CODES } from '../model/bundling.ts';
import { listExtensionSkills } from '../model/extension-skills.ts';
import type { SkillItem } from '../model/item.ts';
import type { Layer } from '../model/layer.ts';
import type { ActualLayer } from '../model/snapshot/layer.ts';
import { getCopyPath, type InstalledExtension } from '../model/state.ts';
import { getIndexTime, locateInstalledCopy, readFileIndex } from './file-index.ts';
import { locateIndexedDirectory } from './inspect.ts';
import { readPlacedSkill, resolvesOutsideCopy } from './skill-directory.ts';

/** Returns the diagnostics from reading the extension, with paths inside its installed copy. */
export function getExtensionDiagnostics(extension: InstalledExtension, layer: Layer): Diagnostic[] {
  const directory = getCopyPath(layer, extension.copy);
  return extension.diagnostics.map((diagnostic) => ({
    ...diagnostic,
    path: joinPath(directory, diagnostic.path ?? '.'),
    extension: extension.name,
  }));
}

/** Recomputes, from the copy's index, the script and reference lists that an earlier release stored. */
function refreshResources(extension: InstalledExtension, layer: Layer): InstalledExtension {
  if (extension.skills.every(hasCurrentResources)) return extension;
  const index = readFileIndex(locateInstalledCopy(layer, extension.copy));
  const files = sortBy(index.files, ([path]) => path);
  if (files.length === 0) return extension;
  return {
    ...extension,
    skills: extension.skills.map((skill) => withCurrentResources(skill, files)),
  };
}

/**
 * Reads the current state of the installed skills: an edited skill is parsed again, and a broken
 * one is omitted.
 */
export function readInstalledSkills(
  { layer, extensions: allExtensions, drift, isVerified }: ActualLayer,
  stat: Stat,
) {
  const extensions = allExtensions.flatMap((extension) =>
    extension.isVendored ? [] : refreshResources(extension, layer),
  );
  const diagnostics = extensions
    .flatMap((extension) => getExtensionDiagnostics(extension, layer))
    .filter(({ code }) => !INSTALL_ONLY_DIAGNOSTIC_CODES.has(code));
  const omitSkill = (...reasons: Diagnostic[]) => void diagnostics.push(...reasons);
  function refreshSkill(skill: SkillItem): SkillItem | undefined {
    const { directory, file, boundaryDirectory: boundaryPath } = skill;
    const { isIndexStale, edited, missing = [], damaged = [] } = drift.get(boundaryPath) ?? {};
    if (isVerified && isIndexStale === false && missing.length === 0) return skill;
    const stats = stat(file);
    if (!stats || (stats.size === 0 && damaged.length > 0))
      return omitSkill(
        createWarning('not-installed', 'This file is missing. Run skillyard install.', file),
      );
    if (
      isVerified &&
      !isRacy(stats, getIndexTime(locateIndexedDirectory(layer, boundaryPath).index))
    )
      return skill;
    if (resolvesOutsideCopy(skill))
      return omitSkill(
        createErrorDiagnostic(
          'outside-skill',
          'This file resolves outside its installed copy.',
          file,
        ),
      );
    const result = readPlacedSkill(directory, stat);
    if (!result.summary) return omitSkill(...result.diagnostics);
    const matchesRecord =
      !edited?.has(toPortablePath(boundaryPath, file)) &&
      result.summary.description === skill.summary.description;
    // The name in the copy's header may differ from the name used for the recorded token counts.
    const tokens = matchesRecord ? skill.summary.tokens : result.summary.tokens;
    return { ...skill, summary: { ...result.summary, tokens } };
  }
  const pinnedSkills = listExtensionSkills({ layer, extensions });
  const skills = pinnedSkills.map(refreshSkill).filter((skill) => skill !== undefined);
  const vendoredSkills = listExtensionSkills({
    layer,
    extensions: allExtensions.filter(({ isVendored }) => isVendored),
  });
  // Vendored skills were just read. One without a directory lost its name conflict, and is still a
  // candidate.
  const readableSkills = vendoredSkills.filter(
    ({ installed, summary }) => !installed?.directory || summary.description,
  );
  const isComplete =
    skills.length + readableSkills.length === pinnedSkills.length + vendoredSkills.length;
  return {
    skills: readableSkills.length > 0 ? [...skills, ...readableSkills] : skills,
    diagnostics,
    isComplete,
  };
}
