import { basename, dirname, join, sep } from 'node:path';
import { codexAdapter, isDisabledInCodex } from '../../agents/adapters/codex.ts';
import { renderDisableEntries } from '../../agents/codex-config.ts';
import { listDirectoriesReadByAgent } from '../../agents/directories.ts';
import { getOwnProperty } from '../../base/collections.ts';
import { formatDiagnostic } from '../../base/diagnostic.ts';
import { isInside } from '../../base/files/paths.ts';
import type { SkillItem } from '../../model/item.ts';
import { isGlobal } from '../../model/layer.ts';
import { type DirectoryPlacements, FALLBACK_NAME_SUFFIX } from '../../model/placement.ts';
import type { Operation } from '../../model/plan.ts';
import { SKILL_FILE } from '../../model/skill-name.ts';
import type { CodexRule } from '../../model/snapshot/agent-settings.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { formatCopyLabel, getCopyPath, resolveTargetPath, type State } from '../../model/state.ts';
import { resolveLayers } from '../names/layers.ts';
import {
  type ChangedLayer,
  getItemIdentity,
  withLastInstalledSettings,
} from '../names/renamed-enabled-states.ts';
import type { NameResolutions } from '../names/resolve.ts';
import { listWinners } from '../names/resolve.ts';

/** A layer's state after a change. */
interface PlannedLayer {
  names: NameResolutions<SkillItem>;
  targets: State['targets'];
  directories: readonly DirectoryPlacements[];
}

/**
 * Codex records a disabled skill by its real path, which changes with every new copy or rename. For
 * each skill that the user disabled and that this change would re-enable, returns an entry for its
 * path in the agent directory, which is stable across later copies.
 */
export function preserveCodexDisabledSkills(
  workspace: Workspace,
  changedLayer: ChangedLayer,
  plannedLayer: PlannedLayer,
  onNote: (message: string) => void,
): Operation[] {
  const config = workspace.readCodexConfig();
  if (config.diagnostic) onNote(formatDiagnostic(config.diagnostic));
  if (config.rules.every(({ enabled }) => enabled)) return [];
  const { layer } = changedLayer;
  const directories = listDirectoriesReadByAgent(codexAdapter, layer, workspace).map((directory) =>
    workspace.getRealPath(directory),
  );
  const placedNames = new Map(
    plannedLayer.directories.map((placements) => [
      placements.directory,
      new Set([...placements.links, ...placements.copies]),
    ]),
  );
  const isInStore = (realPath: string) => isInside(workspace.getRealPath(layer.store), realPath);
  const findPreviousSkill = createPreviousSkillFinder(changedLayer);
  // Managed links are about to be retargeted, so a rule's path is not resolved into the store.
  const rulesAfter = config.rules.map((rule) =>
    rule.path && isInStore(rule.realPath ?? '')
      ? { ...rule, realPath: resolveSkillFileLocation(workspace, rule.path) }
      : rule,
  );

  function wasDisabled(skill: SkillItem): boolean {
    const previous = findPreviousSkill(skill);
    if (!previous) return wasDisabledInDeletedCopy(workspace, config.rules, skill);
    const files = [
      previous.file,
      ...directories.map((directory) => join(directory, previous.name, SKILL_FILE)),
    ];
    return isDisabledInCodex(
      config.rules,
      previous.name,
      files.map((file) => workspace.getRealPath(file)),
    );
  }

  /** Lists the paths by which Codex will identify the skill. The first is stable across changes. */
  function listPlannedSkillFiles({ name, installed, file }: SkillItem): string[] {
    // Until an eject is applied, the skill's directory is still a managed link to the old copy.
    if (!installed)
      return [
        resolveSkillFileLocation(workspace, file),
        ...[workspace.getRealPath(file)].filter((realPath) => !isInStore(realPath)),
      ];
    const skillDirectories = directories.flatMap((directory) =>
      [name, name + FALLBACK_NAME_SUFFIX].flatMap((entry) =>
        placedNames.get(directory)?.has(entry) ? join(directory, entry) : [],
      ),
    );
    const target = getOwnProperty(plannedLayer.targets, name);
    return [
      ...(skillDirectories.length > 0
        ? skillDirectories
        : directories.map((directory) => join(directory, name))),
      ...(target ? [workspace.getRealPath(resolveTargetPath(layer, target))] : []),
    ].map((directory) => join(directory, SKILL_FILE));
  }

  const skills = [...plannedLayer.names.resolutions.values()]
    .flatMap(({ candidates }) => candidates.find((skill) => skill.layer.root === layer.root) ?? [])
    .filter(
      (skill) =>
        wasDisabled(skill) &&
        !isDisabledInCodex(rulesAfter, skill.name, listPlannedSkillFiles(skill)),
    )
    // A clone's symlinks may point anywhere, and must not disable a skill outside the project.
    .filter(
      (skill) => isGlobal(layer) || isInside(layer.root, listPlannedSkillFiles(skill)[0] ?? ''),
    );
  if (skills.length === 0) return [];
  const paths = skills.flatMap((skill) => listPlannedSkillFiles(skill)[0] ?? []);
  const text = renderDisableEntries(config, paths);
  const names = skills.map(({ name }) => `"${name}"`).join(', ');
  onNote(
    text
      ? `To keep ${names} disabled in Codex, an entry for each is added to ${config.file}.`
      : `This change enables ${names} in Codex, since no entry can be added to ${config.file}. There, set enabled = false for the path ${paths.join(' and ')}.`,
  );
  return text ? [{ type: 'append', path: config.file, text }] : [];
}

/** Resolves the real path of a SKILL.md without following a symlink at the file or its directory. */
function resolveSkillFileLocation(workspace: Workspace, file: string): string {
  const directory = dirname(file);
  return join(workspace.getRealPath(dirname(directory)), basename(directory), basename(file));
}

/**
 * Creates a function that finds a skill's version before the change, in another copy or under
 * another name.
 */
function createPreviousSkillFinder({ before, renamedDirectory }: ChangedLayer) {
  const names = resolveLayers([withLastInstalledSettings(before)]);
  const winners = listWinners(names);
  const byIdentity = new Map(winners.map((skill) => [getItemIdentity(skill), skill]));
  return (skill: SkillItem): SkillItem | undefined => {
    const matchingSkill = byIdentity.get(getItemIdentity(skill));
    if (matchingSkill || skill.installed) return matchingSkill;
    if (renamedDirectory?.name === skill.name)
      return before.scan.skills.find(({ origin }) => origin === renamedDirectory.origin);
    const isNew = !before.scan.skills.some(({ origin }) => origin === skill.origin);
    // An ejected skill is a new unmanaged skill with an unchanged name.
    return isNew ? names.resolutions.get(skill.name)?.winner : undefined;
  };
}

/** If the store was deleted or the extension removed, only a rule's path identifies its skill. */
function wasDisabledInDeletedCopy(
  workspace: Workspace,
  rules: readonly CodexRule[],
  { layer, origin, installed }: SkillItem,
) {
  if (!installed) return false;
  const pathPrefix = join(
    workspace.getRealPath(getCopyPath(layer, '')),
    `${formatCopyLabel(origin)}@`,
  );
  const pathSuffix = join(sep, installed.directory, SKILL_FILE);
  const rule = rules.findLast(
    ({ path }) => path?.startsWith(pathPrefix) && path.endsWith(pathSuffix),
  );
  return rule?.enabled === false;
}
