import { getOwnProperty } from '../../base/collections.ts';
import { createUnknownNameError, SkillyardError } from '../../base/errors.ts';
import type { Change } from '../../install/open.ts';
import type { AddOptions } from '../../model/api/options.ts';
import type { ExtensionContents, ExtensionSkill } from '../../model/extension.ts';
import { DEFAULT_SKILLS, splitSkillName } from '../../model/extension.ts';
import { getOriginExtension, getSkillIdentity } from '../../model/item.ts';
import { getLayerFlag } from '../../model/layer.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import {
  type ExtensionEntry,
  getEntryFields,
  type Manifest,
  normalizeSelectionEntry,
} from '../../model/manifest-schema.ts';
import { createNameMatcher, createNoMatchError, isPattern } from '../../model/name-patterns.ts';
import { withoutOrigin } from '../../plan/names/manifest-resolutions.ts';
import { importObtainModule } from '../../solve/candidates.ts';
import { listAvailableSkillNames } from '../../solve/select.ts';
import type { OpenSession } from '../../sources/session.ts';
import { listSelectors } from '../extension-entries.ts';
import { getCurrentPins } from '../named-extensions.ts';
import type { Addition } from './addition.ts';

/** The selection for an extension's entry, and the skills that were requested by name or by pattern. */
export interface Selection {
  skills: string[];
  explicitNames: string[];
  /**
   * `--skill '*'` on a plugin: the entry keeps `*`, because an entry without a selection includes
   * the components.
   */
  excludesComponents?: boolean;
}

/** Returns the selection from `--skill` or the picker, by extension name. */
export async function selectSkills(
  change: Change,
  additions: readonly Addition[],
  { skills, plugins, allow, pick }: AddOptions,
): Promise<Map<string, Selection>> {
  const selections = new Map<string, Selection>();
  for (const addition of additions) {
    const previousEntry = getOwnProperty(change.target.manifest.extensions, addition.name);
    const canPrompt =
      pick &&
      !skills &&
      !plugins &&
      !allow &&
      (previousEntry === undefined || getEntryFields(previousEntry).skills);
    const requestedSkills = canPrompt
      ? await (await import('./pick.ts')).promptForSkills(addition, previousEntry, pick)
      : skills;
    if (!requestedSkills) continue;
    const selection = await computeSelection(change, addition, previousEntry, requestedSkills);
    const selectsAllSkills =
      !canPrompt && selection.skills.every((selector) => selector === DEFAULT_SKILLS);
    selections.set(addition.name, {
      ...selection,
      excludesComponents: selectsAllSkills && (await hasUnselectedComponents(change, addition)),
    });
  }
  return selections;
}

/**
 * Names are added to the selection of `previousEntry`, and patterns expand to the names that they
 * currently match.
 */
async function computeSelection(
  { target, note }: Change,
  addition: Addition,
  previousEntry: ExtensionEntry | undefined,
  requestedSkills: readonly string[],
): Promise<Selection> {
  const patterns = requestedSkills.filter(
    (selector) => isPattern(selector) && selector.trim() !== DEFAULT_SKILLS,
  );
  const names = requestedSkills
    .filter((selector) => !patterns.includes(selector))
    .map(normalizeSelectionEntry);
  const isName = (selector: string) => selector !== DEFAULT_SKILLS;
  if (previousEntry === undefined && patterns.length === 0)
    return { skills: names, explicitNames: names.filter(isName) };

  const contents = await fetchAdditionContents(addition, target.session);
  assertSkillsAvailable(addition, contents, names.filter(isName));
  const allSkills = [...contents.skills, ...(contents.rejectedSkills ?? [])];
  const explicitNames = [
    ...names.filter(isName),
    ...patterns.flatMap((pattern) => expandSkillPattern(pattern, allSkills, addition.name)),
  ];
  const selectors = [...listSelectors(previousEntry), ...names, ...explicitNames];
  if (selectors.every(isName)) return { skills: selectors, explicitNames };

  const nonDefaultNames = new Set(
    allSkills.flatMap(({ name, isOptIn }) => (isOptIn ? [name, splitSkillName(name).name] : [])),
  );
  const isAlreadySelected = (skillName: string) =>
    !nonDefaultNames.has(skillName) &&
    !getOwnProperty(target.manifest.resolutions, skillName)?.exclude;
  if (names.every(isName) && explicitNames.every(isAlreadySelected)) {
    note(
      `${addition.name} is installed completely, so no skill is added or removed. To remove some skills: skillyard remove${getLayerFlag(target.layer)} <skill...>`,
    );
  }
  return {
    skills: [DEFAULT_SKILLS, ...selectors.filter((skillName) => nonDefaultNames.has(skillName))],
    explicitNames,
  };
}

async function hasUnselectedComponents({ target }: Change, addition: Addition): Promise<boolean> {
  if (addition.plugin || getOwnProperty(getCurrentPins(target), addition.name)?.plugin)
    return false;
  const { isPlugin, componentKinds } = await fetchAdditionContents(addition, target.session);
  return Boolean(isPlugin && componentKinds);
}

export async function fetchAdditionContents(
  { name, spec, release, pin, plugin }: Addition,
  session: OpenSession,
) {
  const { obtainPinned, obtainRelease } = await importObtainModule();
  const obtained = pin
    ? obtainPinned(name, spec, pin, session)
    : obtainRelease(name, spec, release, session, { plugin });
  return (await obtained).contents;
}

function assertSkillsAvailable(
  { name, pin }: Addition,
  contents: ExtensionContents,
  names: readonly string[],
): void {
  const availableNames = listAvailableSkillNames(contents);
  const missingNames = names.filter((skillName) => !availableNames.has(skillName));
  if (missingNames.length === 0) return;
  const location = pin ? `in ${name}, which is pinned at ${pin.version}` : `in ${name}`;
  const { code, message, hint } = createUnknownNameError(
    'skill',
    missingNames.join('" or "'),
    availableNames,
    location,
  );
  throw new SkillyardError(code, message, {
    hint: pin ? `${hint}. For a skill that is newer, first run: skillyard update ${name}` : hint,
  });
}

/** As with `*`, a pattern does not match a `isOptIn` skill. */
function expandSkillPattern(
  pattern: string,
  skills: ReadonlyArray<Pick<ExtensionSkill, 'name' | 'isOptIn'>>,
  extension: string,
): string[] {
  const isMatch = createNameMatcher(pattern);
  const matches = skills.filter(({ name }) =>
    isMatch(pattern.includes(':') ? name : splitSkillName(name).name),
  );
  const defaultNames = matches.flatMap(({ name, isOptIn }) => (isOptIn ? [] : name));
  if (defaultNames.length > 0) return defaultNames;
  const candidateNames = (matches.length > 0 ? matches : skills).map(({ name }) => name);
  throw createNoMatchError(pattern, candidateNames, `that ${extension} provides by default`);
}

/** Requesting a skill again removes its exclusion. */
export function withoutExclusions(
  manifest: Manifest,
  extension: string,
  explicitNames: readonly string[],
): Manifest {
  return explicitNames.reduce((result, skill) => {
    const { name, origin } = getSkillIdentity(extension, skill);
    const resolution = getOwnProperty(result.resolutions, name);
    const matchingOrigins = (resolution?.exclude ?? []).filter(
      (excludedOrigin) =>
        excludedOrigin === origin || getOriginExtension(excludedOrigin) === origin,
    );
    return matchingOrigins.length > 0
      ? withManifestEntry(
          result,
          'resolutions',
          name,
          matchingOrigins.reduce(withoutOrigin, resolution),
        )
      : result;
  }, manifest);
}
