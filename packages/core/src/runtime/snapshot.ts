import { memoizeByObject } from '../base/collections.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { listCatalogSkills } from '../commands/list.ts';
import { diagnoseCatalog } from '../commands/status.ts';
import { type Catalog, readCatalogEnabledStates } from '../install/catalog.ts';
import type { Skill } from '../model/api/skills.ts';
import {
  createEnabledMatcher,
  type IsEnabled,
  type LayerEnabledStates,
} from '../model/enabled-states.ts';
import type { SkillItem } from '../model/item.ts';
import { listWinners } from '../plan/names/resolve.ts';

/** A winner's public description, with its catalog item. */
export interface SnapshotEntry {
  skill: Skill;
  item: SkillItem;
}

/** An immutable view of the skills and the user's enabled states. */
export interface Snapshot {
  catalog: Catalog;
  enabledStates: readonly LayerEnabledStates[];
  isEnabled: IsEnabled;
  /** The enabled winners, sorted by name. */
  enabled: SkillItem[];
  /** All winners, sorted by name. */
  readonly entries: SnapshotEntry[];
  readonly diagnostics: Diagnostic[];
}

const getWinners = memoizeByObject(listWinners<SkillItem>);

const listEntries = memoizeByObject(({ catalog, isEnabled }: Snapshot) =>
  listCatalogSkills(catalog, isEnabled).map((skill, index) => ({
    skill: freezeSkill(skill),
    item: getWinners(catalog)[index] as SkillItem,
  })),
);

const listDiagnostics = memoizeByObject(({ catalog, enabledStates }: Snapshot) =>
  catalog.subset ? catalog.skillDiagnostics : diagnoseCatalog(catalog, enabledStates),
);

const latestSnapshots = new WeakMap<Catalog, Snapshot>();

/** Combines `catalog` with the enabled states. Returns the same object while neither changes. */
export async function readCatalogSnapshot(catalog: Catalog): Promise<Snapshot> {
  const enabledStates = await readCatalogEnabledStates(catalog);
  const lastSnapshot = latestSnapshots.get(catalog);
  if (lastSnapshot && JSON.stringify(lastSnapshot.enabledStates) === JSON.stringify(enabledStates))
    return lastSnapshot;
  const isEnabled = createEnabledMatcher(enabledStates);
  const snapshot = {
    catalog,
    enabledStates,
    isEnabled,
    enabled: getWinners(catalog).filter(isEnabled),
    get entries(): SnapshotEntry[] {
      return listEntries(snapshot);
    },
    get diagnostics(): Diagnostic[] {
      return listDiagnostics(snapshot);
    },
  };
  latestSnapshots.set(catalog, snapshot);
  return snapshot;
}

/** All callers share the same objects, so they must be immutable. */
function freezeSkill(skill: Skill): Skill {
  const { scripts, references, tokens, extension, overrides, editions } = skill;
  for (const nestedValue of [scripts, references, tokens, extension, overrides, editions])
    Object.freeze(nestedValue);
  return Object.freeze(skill);
}

/** The skills that are listed to a model, and that it may load. */
export const listAvailableEntries = memoizeByObject(({ entries }: Snapshot) =>
  entries.filter(({ skill }) => skill.enabled && !skill.manualOnly),
);
