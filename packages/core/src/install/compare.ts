import { buildCopyTree } from '../apply/copy-tree.ts';
import { getOwnProperty, isJsonEqual } from '../base/collections.ts';
import { isUnder } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import type { CapabilityChange, ComparedReleases, SkillChange } from '../model/api/changes.ts';
import { BUNDLING_FILE } from '../model/bundling.ts';
import { type Capabilities, getAddedCapabilities } from '../model/capabilities.ts';
import { COMPONENTS_DIRECTORY } from '../model/component.ts';
import { ALLOW_ALL } from '../model/consent.ts';
import { createOmittedPathMatcher, type ExtensionSkill } from '../model/extension.ts';
import type { Pin } from '../model/lockfile.ts';
import type { ResolvedExtension } from '../model/resolved-extension.ts';
import { createPin } from '../model/state.ts';
import type { Baseline } from './baseline.ts';
import type { OpenLayer } from './open.ts';

/** Imports lazily, so that an install with nothing to compare does not load the cache modules. */
async function loadBaseline(target: OpenLayer, name: string, pin: Pin | undefined) {
  return pin && (await import('./baseline.ts')).readBaseline(target, name, pin);
}

export function hasCapabilityChange({ gained, changedScripts }: CapabilityChange): boolean {
  return Boolean(gained || changedScripts);
}

/** `isChanged` is called for each script that exists on both sides. */
export function compareCapabilities(
  previousCapabilities: Capabilities | undefined,
  currentCapabilities: Capabilities | undefined,
  isChanged?: (script: string) => boolean,
): CapabilityChange {
  const gained = getAddedCapabilities(previousCapabilities, currentCapabilities);
  const addedScripts = new Set(gained?.scripts);
  const changedScripts = (currentCapabilities?.scripts ?? []).filter(
    (path) => !addedScripts.has(path) && isChanged?.(path),
  );
  return {
    ...(gained && { gained }),
    ...(changedScripts.length > 0 && { changedScripts }),
  };
}

/** Compares an extension with its previous pin. Reads files only if it has capabilities. */
export async function compareReleases(
  target: OpenLayer,
  from: Pin | undefined,
  to: ResolvedExtension | undefined,
): Promise<ComparedReleases> {
  const nextRelease = to?.extension;
  const isSameContent = from?.content === nextRelease?.content;
  const hasCapabilities =
    nextRelease && [nextRelease, ...nextRelease.skills].some(({ capabilities }) => capabilities);
  const previousContents =
    hasCapabilities && !isSameContent
      ? (await loadBaseline(target, nextRelease.name, from))?.contents
      : undefined;
  const listing = previousContents ? (await to?.getContents())?.files : undefined;
  const [oldHashes, newHashes] = [previousContents?.files, listing].map(
    (files) => new Map(files?.map(([path, hash]) => [path, hash])),
  );

  /** Without the previous content, every script in a changed directory counts as changed. */
  function compareInDirectories(
    previousCapabilities?: Capabilities,
    currentCapabilities?: Capabilities,
    directories?: [string, string],
  ): CapabilityChange {
    return compareCapabilities(previousCapabilities, currentCapabilities, (path) => {
      if (!directories) return false;
      const previousHash = oldHashes?.get(directories[0] + path);
      return !previousHash || previousHash !== newHashes?.get(directories[1] + path);
    });
  }

  const indexByName = (skills: readonly ExtensionSkill[] = []) =>
    Object.fromEntries(skills.map((skill) => [skill.name, skill]));
  const oldSkills = indexByName(previousContents?.skills);
  const skills = compareItems(
    from?.skills,
    indexByName(nextRelease?.skills),
    (pinnedSkill, skill) => {
      const isSame = pinnedSkill?.hash === skill.hash;
      const previousSkill = isSame ? skill : getOwnProperty(oldSkills, skill.name);
      return compareInDirectories(
        pinnedSkill && from?.format === 1
          ? upgradeCapabilities(pinnedSkill.capabilities, previousSkill)
          : pinnedSkill?.capabilities,
        skill.capabilities,
        isSame ? undefined : [`${previousSkill?.directory}/`, `${skill.directory}/`],
      );
    },
  );
  const previousCapabilities =
    from?.format === 1
      ? (isSameContent ? nextRelease : previousContents)?.capabilities
      : from?.capabilities;
  const components = compareItems(
    from?.components,
    nextRelease && createPin(nextRelease).components,
  );
  return {
    ...compareInDirectories(
      previousCapabilities,
      nextRelease?.capabilities,
      isSameContent ? undefined : ['', ''],
    ),
    skills,
    ...(components.length > 0 && { parts: components }),
  };
}

/** Compares items by their hashes and capabilities. */
export function compareItems<Item extends Pin['skills'][string]>(
  before: Pin['components'],
  after: Record<string, Item> | undefined,
  compare = (previousItem: Pin['skills'][string] | undefined, item: Item) =>
    compareCapabilities(previousItem?.capabilities, item.capabilities),
): SkillChange[] {
  return Object.keys({ ...before, ...after })
    .sort()
    .flatMap((name): SkillChange | [] => {
      const [previousItem, item] = [getOwnProperty(before, name), getOwnProperty(after, name)];
      if (!item) return { name, change: 'removed' };
      const capabilityChange = compare(previousItem, item);
      if (previousItem?.hash === item.hash && !hasCapabilityChange(capabilityChange)) return [];
      return { name, change: previousItem ? 'changed' : 'added', ...capabilityChange };
    });
}

/**
 * Format 1 recorded fewer capability kinds. If `recordedCapabilities` was accurate in that format,
 * returns all capabilities of `skill`.
 */
function upgradeCapabilities(
  recordedCapabilities: Capabilities | undefined,
  skill: ExtensionSkill | undefined,
) {
  const isAccurate =
    skill &&
    isJsonEqual(recordedCapabilities ?? {}, skill.format1Capabilities ?? skill.capabilities ?? {});
  return isAccurate ? skill.capabilities : recordedCapabilities;
}

/**
 * Returns a unified diff of an extension's selected files, or of only the files that cause the
 * given capability changes.
 */
export async function diffReleases(
  target: OpenLayer,
  name: string,
  from: Pin | undefined,
  to: ResolvedExtension | undefined,
  capabilities?: ComparedReleases,
): Promise<string> {
  const { diffTrees } = await import('../base/files/diff.ts');
  // A repaired pin has the same files, and they have not been displayed yet.
  const isRepair =
    to &&
    from?.content === to.extension.content &&
    target.extensions.every((extension) => extension.name !== name);
  const baseline = isRepair ? undefined : await loadBaseline(target, name, from);
  const nextRelease = await to?.openBundle();
  // Either both sides are the original files, or both are bundled.
  const renamed = baseline?.renamed;
  const bundledTree =
    renamed &&
    to &&
    nextRelease &&
    (
      await buildCopyTree(
        { ...to.extension, renamedSkills: renamed, consent: ALLOW_ALL, delivery: undefined },
        nextRelease,
      )
    ).tree;
  const before = getSelectedFiles(await baseline?.files(), baseline?.contents, from);
  const after = getSelectedFiles(
    bundledTree ?? nextRelease?.files,
    nextRelease?.contents,
    to && createPin(to.extension),
  );
  if (!capabilities || !nextRelease) return diffTrees(before, after);
  const { listCapabilityFiles } = await import('./capability-files.ts');
  const displayedPaths = listCapabilityFiles(capabilities, nextRelease.contents, after);
  const filterDisplayed = (files: FileTree) =>
    new Map([...files].filter(([path]) => displayedPaths.has(path)));
  return diffTrees(filterDisplayed(before), filterDisplayed(after));
}

function getSelectedFiles(files?: FileTree, contents?: Baseline['contents'], pin?: Pin): FileTree {
  const isOmitted = createOmittedPathMatcher(contents?.skills ?? [], pin?.only);
  const bundlingPaths = new Set(
    contents?.skills.flatMap(({ section }) => (section ? `${section}/${BUNDLING_FILE}` : [])),
  );
  const isManagedPath = (path: string) =>
    pin?.layout &&
    (path === BUNDLING_FILE || bundlingPaths.has(path) || isUnder(COMPONENTS_DIRECTORY, path));
  return new Map([...(files ?? [])].filter(([path]) => !isOmitted(path) && !isManagedPath(path)));
}
