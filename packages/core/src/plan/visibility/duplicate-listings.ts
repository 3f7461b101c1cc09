import type { AgentAdapter } from '../../agents/adapter.ts';
import {
  isProgram,
  loadsFirstMatchOnly,
  readsSkillDirectly,
} from '../../agents/skill-discovery.ts';
import { AGENTS } from '../../agents/table.ts';
import { selectFirstPerKey } from '../../base/collections.ts';
import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { toPortablePath } from '../../base/files/paths.ts';
import { compareRank, type Item, isFromProject, type SkillItem } from '../../model/item.ts';
import { filterByLayer, isEnclosingLayer } from '../../model/layer.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { findIdenticalAncestorSkill } from '../desired/inherited.ts';

/** An unmanaged, installed or pinned-only skill. */
type SkillCandidate = Item & Partial<SkillItem>;
type OwnerLayer = Pick<LayerContents, 'layer' | 'manifest' | 'hasManifest'>;

const AGENTS_WITHOUT_PRECEDENCE = AGENTS.filter(
  (agent) =>
    isProgram(agent) &&
    agent.subdirectoryDiscovery?.reads === 'upward' &&
    !loadsFirstMatchOnly(agent),
);

function isScanned(candidate: SkillCandidate): candidate is SkillItem {
  return candidate.roots !== undefined;
}

/** Lists the skills in distinct real directories that `agent` finds under one name in `layers`. */
function listDiscoveredSkills(
  workspace: Workspace,
  agent: AgentAdapter,
  layers: readonly OwnerLayer[],
  candidates: SkillCandidate[],
) {
  const discoveredSkills = layers.flatMap(({ layer, manifest, hasManifest }) => {
    const layerCandidates = filterByLayer(candidates, layer);
    const directlyReadSkills = layerCandidates.filter(
      (candidate) => isScanned(candidate) && readsSkillDirectly(agent, candidate, workspace),
    );
    if (directlyReadSkills.length > 0 || layerCandidates.length === 0 || !hasManifest)
      return directlyReadSkills;
    if (manifest.vendor) return layerCandidates.slice(0, 1);
    const placedSkill = candidates.find((candidate) => !isEnclosingLayer(layer, candidate.layer));
    return placedSkill ? (findIdenticalAncestorSkill(placedSkill, candidates) ?? placedSkill) : [];
  });
  return selectFirstPerKey(discoveredSkills, (candidate) =>
    isScanned(candidate) ? workspace.getRealPath(candidate.directory) : candidate,
  );
}

/**
 * Warns about names that the first of `layers` shares with an ancestor layer, if an agent started
 * there lists both skills or picks one arbitrarily. Each group in `candidatesByName` has all skills
 * of one name.
 */
export function findDuplicateListings(
  workspace: Workspace,
  layers: readonly OwnerLayer[],
  candidatesByName: Iterable<readonly SkillCandidate[]>,
): Diagnostic[] {
  const layer = layers[0]?.layer;
  if (!layer || layers.length < 2) return [];
  const topRoot = layers.at(-1)?.layer.root ?? layer.root;
  const describeCandidate = ({ origin, directory, roots, layer }: SkillCandidate) =>
    roots && directory
      ? toPortablePath(topRoot, directory)
      : `${origin} in ${toPortablePath(topRoot, layer.root) || 'the root'}`;
  return [...candidatesByName].flatMap((group) => {
    const candidates = group.filter(isFromProject).sort(compareRank);
    const [localCandidate] = filterByLayer(candidates, layer);
    const spansLayers = (skills: SkillCandidate[]) => {
      const { length } = filterByLayer(skills, layer);
      return length > 0 && length < skills.length;
    };
    if (!localCandidate || !spansLayers(candidates)) return [];
    const outcomes = AGENTS_WITHOUT_PRECEDENCE.flatMap((agent) => {
      const discoveredSkills = listDiscoveredSkills(workspace, agent, layers, candidates);
      const listsAll = agent.precedence === 'both';
      const isDuplicate =
        spansLayers(discoveredSkills) &&
        (listsAll || new Set(discoveredSkills.map((candidate) => candidate.hash())).size > 1);
      return isDuplicate ? `${agent.name} ${listsAll ? 'lists it twice' : 'may load either'}` : [];
    });
    if (outcomes.length === 0) return [];
    const relativePath = toPortablePath(topRoot, layer.root);
    const hint = localCandidate.roots
      ? 'Rename or remove one'
      : `Rename one, as in ${relativePath} with: skillyard resolve ${localCandidate.name} --from ${localCandidate.origin} --as <name>`;
    return createWarning(
      'listed-twice',
      `"${localCandidate.name}" comes from ${candidates.map(describeCandidate).join(' and ')}. Started in ${relativePath}, ${outcomes.join(', and ')}. ${hint}${localCandidate.roots ? '.' : ''}`,
      localCandidate.roots ? localCandidate.file : undefined,
    );
  });
}
