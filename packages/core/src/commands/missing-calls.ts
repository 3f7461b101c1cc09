import { createSkillCallFinder } from '../bundle/skills/skill-calls.ts';
import type { Change } from '../install/open.ts';
import type { SolvedRequest } from '../install/request.ts';
import type { Bundle, ExtensionSkill } from '../model/extension.ts';
import { splitSkillName } from '../model/extension.ts';
import { createPins } from '../model/state.ts';
import { resolvePinnedSkills } from '../plan/names/layers.ts';

const MAX_CALLERS = 4;

/** Lists the skill names that a layer's agents get, from any origin, once the request is applied. */
export function listNamesAfterRequest(
  { target, lowerPriorityLayers }: Change,
  { manifest, solved }: SolvedRequest,
): Set<string> {
  return new Set([
    ...resolvePinnedSkills({ ...target, manifest }, solved.pins.after).resolutions.keys(),
    ...lowerPriorityLayers.flatMap((layer) => [
      ...resolvePinnedSkills(layer, createPins(layer.extensions)).resolutions.keys(),
    ]),
  ]);
}

/**
 * Describes the `selectedSkills` that call another skill of the extension for which `isMissing` is
 * true.
 */
export function describeMissingCalls(
  bundle: Bundle,
  selectedSkills: readonly ExtensionSkill[],
  isMissing: (name: string) => boolean,
  formatCommand: (flags: string) => string,
): string[] {
  const listCalls = createSkillCallFinder(bundle);
  const isCalleeMissing = (name: string) => isMissing(splitSkillName(name).name);
  const calls = selectedSkills
    .map((skill) => ({
      name: skill.name,
      missingCallees: listCalls(skill).filter(isCalleeMissing),
    }))
    .filter(({ missingCallees }) => missingCallees.length > 0);
  if (calls.length === 0) return [];
  const missingNames = [...new Set(calls.flatMap(({ missingCallees }) => missingCallees))].sort();
  const callerDescriptions = calls
    .slice(0, MAX_CALLERS)
    .map(({ name, missingCallees }) => `${name} calls ${missingCallees.join(', ')}`);
  if (calls.length > MAX_CALLERS) callerDescriptions.push('and more');
  const [verb, pronoun] = missingNames.length > 1 ? ['are', 'them'] : ['is', 'it'];
  return [
    `${callerDescriptions.join('; ')}, which ${verb} not installed. Add ${pronoun} with: ${formatCommand(`--skill ${missingNames.join(',')}`)}`,
  ];
}
