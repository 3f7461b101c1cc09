import { type FileRecord, selectRecordsInDirectory } from '../../base/files/listing.ts';
import type { ExtensionSkill } from '../../model/extension.ts';
import { RESOURCE_RULES_VERSION, selectResources } from './resources.ts';
import { estimateFileTokens } from './tokens.ts';

export function hasCurrentResources({ resourceRulesVersion }: ExtensionSkill): boolean {
  return resourceRulesVersion === RESOURCE_RULES_VERSION;
}

/**
 * Recomputes a stored skill's scripts and references with the current rules. `files` is its
 * extension's sorted listing.
 */
export function withCurrentResources(
  skill: ExtensionSkill,
  files: readonly FileRecord[],
): ExtensionSkill {
  if (hasCurrentResources(skill)) return skill;
  const sizes = new Map(
    selectRecordsInDirectory(files, skill.directory).map(([path, , size]) => [path, size]),
  );
  const resources = selectResources([...sizes.keys()]);
  const references = estimateFileTokens(resources.references, (path) => sizes.get(path) ?? 0);
  const tokens = { ...skill.tokens, references };
  return { ...skill, ...resources, tokens, resourceRulesVersion: RESOURCE_RULES_VERSION };
}
