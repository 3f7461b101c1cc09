import { getOwnProperty, sortBy } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { OpenLayer } from '../../install/open.ts';
import { findInstallRecords } from '../../load/import/find-install-records.ts';
import type { InstallRecord } from '../../load/import/install-record.ts';
import { getLockedPins } from '../../load/workspace.ts';
import type { ImportItem } from '../../model/api/changes.ts';
import { formatGitSpec, isGitSpec } from '../../sources/git/spec.ts';
import type { Spec } from '../../sources/source.ts';
import { parseArgument, parseSpec } from '../../sources/spec.ts';
import { decideImportAction, type ImportDecision } from './decide-action.ts';
import { type FetchedSource, fetchImportSource, findManifestEntry } from './fetch-source.ts';

export interface ImportStep {
  item: ImportItem;
  /** Set if the skill is imported. */
  imported?: { fetchedSource: FetchedSource; skill: string; entries: string[] };
}

/** Fetches every source that another tool recorded, and decides the action for each skill. */
export async function planImport(target: OpenLayer, update: boolean): Promise<ImportStep[]> {
  const { root } = target.layer;
  const pins = getLockedPins(target);
  const fetchesByKey = new Map<string, Promise<FetchedSource>>();

  function fetchSourceOnce(spec: Spec): Promise<FetchedSource> {
    const key = `${spec.origin} ${spec.isLive ? spec.text : spec.ref}`;
    return fetchesByKey.getOrInsertComputed(key, () => fetchImportSource(spec, pins, target));
  }

  function isManaged(spec: Spec, { name, entries }: InstallRecord): boolean {
    const pin = getOwnProperty(pins, findManifestEntry(spec, target)?.name ?? '');
    return (
      !!pin && entries.length === 0 && (name === undefined || !!getOwnProperty(pin.skills, name))
    );
  }

  async function planSteps(record: InstallRecord, spec: Spec): Promise<ImportStep[]> {
    const subdirectorySpec = getSubdirectorySpec(spec, record);
    if (isManaged(spec, record) || (subdirectorySpec && isManaged(subdirectorySpec, record))) {
      return [createStep(record, spec, { action: 'skip', reason: 'Skillyard already manages it' })];
    }
    let fetchedSource = await fetchSourceOnce(spec);
    // A skill outside the source's declared locations is pinned by its directory.
    const isDeclared =
      record.directory !== undefined && fetchedSource.byDirectory.get(record.directory)?.isDeclared;
    if (subdirectorySpec && !isDeclared && fetchedSource.tree.has(`${record.directory}/SKILL.md`)) {
      fetchedSource = await fetchSourceOnce(subdirectorySpec);
    }
    const skills = record.selectSkills(fetchedSource);
    if (skills.length === 0) return [createStep(record, spec, decideMissingSkill(record))];
    return skills.map((skill) => {
      const decision = decideImportAction(record, skill, fetchedSource, { root, update });
      const isImported = decision.action === 'import' || decision.action === 'update';
      return {
        ...createStep({ ...record, name: skill.name }, fetchedSource.spec, decision),
        imported: isImported
          ? { fetchedSource, skill: skill.name, entries: record.entries }
          : undefined,
      };
    });
  }

  /** An unavailable source must not block the import of the others. */
  async function tryPlanSteps(record: InstallRecord): Promise<ImportStep[]> {
    let spec: Spec | undefined;
    try {
      spec = parseArgument(
        formatGitSpec(record.source, { ref: record.ref }),
        record.from,
        root,
      ).spec;
      return await planSteps(record, spec);
    } catch (error) {
      if (!(error instanceof SkillyardError)) throw error;
      const reason = `${error.message} ${error.hint ?? ''}`.trim();
      return [createStep(record, spec, { action: 'fail', reason })];
    }
  }

  const steps = (
    await Promise.all(findInstallRecords(target.session.context, target).map(tryPlanSteps))
  ).flat();
  return sortBy(steps, ({ item }) => `${item.skill ?? item.source} ${item.tool}`);
}

function createStep(
  { tool, name }: InstallRecord,
  spec: Spec | undefined,
  { action, reason }: ImportDecision,
): ImportStep {
  const source = spec?.packageName ?? spec?.text;
  return { item: { tool, skill: name ?? null, source: source ?? null, action, reason } };
}

function decideMissingSkill({ name }: InstallRecord): ImportDecision {
  return name === undefined
    ? { action: 'skip', reason: 'it provides no skills' }
    : { action: 'keep', reason: 'its source does not provide it' };
}

function getSubdirectorySpec(spec: Spec, { directory }: InstallRecord): Spec | undefined {
  if (!isGitSpec(spec) || !directory || spec.directory !== '') return undefined;
  return parseSpec('', formatGitSpec(spec.text.replace(/#.*/, ''), { ref: spec.ref, directory }));
}
