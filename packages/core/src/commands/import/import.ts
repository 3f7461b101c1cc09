import { stagePath } from '../../apply/user-paths.ts';
import { getOwnProperty } from '../../base/collections.ts';
import type { Context } from '../../base/context.ts';
import { applyRequest } from '../../install/apply-request.ts';
import { withChange } from '../../install/change.ts';
import { withNewSkillsEnabled } from '../../install/enabled-states.ts';
import type { Change } from '../../install/open.ts';
import {
  type ChangeRequest,
  createInstalledRequest,
  solveRequest,
  withNamesPreserved,
} from '../../install/request.ts';
import { resolveTargetLayer } from '../../load/find-project.ts';
import { listTrackedFiles } from '../../load/git.ts';
import { SKILLS_LOCK } from '../../load/import/skills-lock.ts';
import { findNearestLayerWithFile } from '../../load/nesting.ts';
import type { ImportReport } from '../../model/api/changes.ts';
import type { ImportOptions } from '../../model/api/options.ts';
import { createSelectionMatcher, DEFAULT_SKILLS } from '../../model/extension.ts';
import { isGlobal } from '../../model/layer.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import {
  type ExtensionEntry,
  getEntryFields,
  getEntrySpec,
  type Manifest,
  toEntry,
} from '../../model/manifest-schema.ts';
import type { Release } from '../../sources/source.ts';
import { listSelectors, normalizeSelection } from '../extension-entries.ts';
import type { FetchedSource } from './fetch-source.ts';
import { type ImportStep, planImport } from './plan.ts';

/** Imports the skills that other tools installed, if they match their source. */
export async function importSkills(
  context: Context,
  options: ImportOptions = {},
): Promise<ImportReport> {
  // A subdirectory with its own lockfile gets its own manifest, so that its skills stay scoped to
  // it.
  const layer = options.global
    ? undefined
    : findNearestLayerWithFile(context, resolveTargetLayer(context), SKILLS_LOCK);
  return withChange(context, { ...options, layer }, async (change) => {
    const steps = await planImport(change.target, options.update ?? false);
    const plan = steps.map(({ item }) => item);
    await options.review?.(plan);
    return { plan, ...(await applyRequest(change, await buildImportRequest(change, steps))) };
  });
}

async function buildImportRequest(
  change: Change,
  steps: readonly ImportStep[],
): Promise<ChangeRequest> {
  const { target } = change;
  const importedSkills = steps.flatMap((step) => step.imported ?? []);
  if (importedSkills.length === 0) return createInstalledRequest(target);
  const addedReleases = new Map<string, Release>();
  let { manifest } = target;
  for (const [fetchedSource, group] of Map.groupBy(
    importedSkills,
    ({ fetchedSource }) => fetchedSource,
  )) {
    const name = fetchedSource.isInManifest
      ? fetchedSource.name
      : findUnusedName(fetchedSource.name, manifest);
    const skills = group.map(({ skill }) => skill);
    const previousEntry = getOwnProperty(manifest.extensions, name);
    manifest = withManifestEntry(
      manifest,
      'extensions',
      name,
      createImportEntry(name, fetchedSource, skills, previousEntry),
    );
    if (fetchedSource.release) addedReleases.set(name, fetchedSource.release);
  }
  const paths = [...new Set(importedSkills.flatMap(({ entries }) => entries))].map((path) =>
    stagePath(target, path),
  );
  // Committed copies are vendored, so that clones keep their skills.
  const isCommitted =
    !isGlobal(target.layer) &&
    listTrackedFiles(
      change.context,
      paths.map(({ path }) => path),
    ).length > 0;
  if (isCommitted && manifest.vendor === undefined) manifest = { ...manifest, vendor: true };
  const request = {
    ...(await solveRequest(change, manifest, {
      added: addedReleases,
      refreshesLiveSources: isCommitted,
    })),
    paths,
    includesAllAgents: isCommitted,
  };
  return withNewSkillsEnabled(change, withNamesPreserved(change, request));
}

/** Appends a numeric suffix if two sources declare the same name, since there is no prompt for one. */
function findUnusedName(preferredName: string, { extensions }: Manifest): string {
  let name = preferredName;
  for (let suffix = 2; getOwnProperty(extensions, name) !== undefined; suffix++)
    name = `${preferredName}-${suffix}`;
  return name;
}

/** Selects only the skills that were in use, so that agents get the same skills as before. */
function createImportEntry(
  name: string,
  fetchedSource: FetchedSource,
  importedNames: string[],
  previousEntry: ExtensionEntry | undefined,
): ExtensionEntry {
  const { spec, release, extension } = fetchedSource;
  const { skills: validSkills, rejectedSkills = [] } = extension.contents;
  const defaultNames = new Set(
    [...validSkills, ...rejectedSkills].filter(createSelectionMatcher()).map((skill) => skill.name),
  );
  const nonDefaultNames = importedNames.filter((skill) => !defaultNames.has(skill));
  const previousSelectors = listSelectors(previousEntry);
  if (previousEntry && previousSelectors.includes(DEFAULT_SKILLS) && nonDefaultNames.length === 0)
    return previousEntry;
  const text = release?.spec ?? spec.text;
  const isAlias = spec.packageName && spec.packageName !== name;
  const source = previousEntry
    ? getEntrySpec(previousEntry)
    : isAlias
      ? `npm:${spec.packageName}@${text}`
      : text;
  const selectsAllDefaults = previousEntry
    ? previousSelectors.includes(DEFAULT_SKILLS)
    : defaultNames.size > 0 && defaultNames.isSubsetOf(new Set(importedNames));
  const skills = normalizeSelection([
    ...previousSelectors,
    ...(selectsAllDefaults ? [DEFAULT_SKILLS, ...nonDefaultNames] : importedNames),
  ]);
  return toEntry({ ...getEntryFields(previousEntry), source, skills });
}
