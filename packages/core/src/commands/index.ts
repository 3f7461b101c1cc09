export { agentName } from '../agents/table.ts';
export { findHiddenWinners } from '../resolve/hidden.ts';
export { type AddOptions, type AllowRequest, add } from './add.ts';
export type { PickRequest } from './add-pick.ts';
export { type AuditReport, audit } from './audit.ts';
export type { PowerChange } from './change/compare.ts';
export type { ChangeOptions } from './change/open.ts';
export type { ChangeReport, ExtensionChange } from './change/report.ts';
export { type CheckOptions, type CheckReport, check } from './check.ts';
export { choose, type Settlement } from './choose.ts';
export {
  type Conflict,
  conflictsIn,
  findConflicts,
  type PartConflict,
  partConflictsIn,
  type Rival,
} from './conflicts.ts';
export type { ItemChange } from './diff/changes.ts';
export { type DiffOptions, type DiffReport, diff } from './diff/diff.ts';
export type { PinMove } from './diff/moves.ts';
export { eject } from './eject/eject.ts';
export { ejectAll } from './eject/eject-all.ts';
export { type MergeReport, mergeUpstream } from './eject/merge-upstream.ts';
export { type Explanation, explainItem } from './explain.ts';
export { type ImportOptions, type ImportReport, importSkills } from './import/import.ts';
export type { ImportItem } from './import/plan.ts';
export { info, type OfferedFile, readOffered, type SourceInfo } from './info.ts';
export { type InstallOptions, install } from './install.ts';
export { installBundled } from './install-skill.ts';
export { type ListOptions, listSkills, type Skill, type SkillList } from './list.ts';
export type { OfferedSkill } from './offer.ts';
export { findOutdated } from './outdated.ts';
export type { PartExplanation } from './parts/explain.ts';
export { explainPartIn, findItemId, idsIn } from './parts/explain.ts';
export type { ListedPart } from './parts/list.ts';
export { partsIn } from './parts/list.ts';
export { type PruneReport, pruneCache } from './prune.ts';
export { choicesIn, type RecordedChoice } from './recorded-choices.ts';
export { remove } from './remove.ts';
export { followCheckout, type SetupOptions, type SetupReport, setup } from './setup/setup.ts';
export { setEnabledSkills, switchSkills } from './switch.ts';
export { undo } from './undo.ts';
export { type UpdateOptions, update } from './update.ts';
export { type VendorOptions, vendor } from './vendor/vendor.ts';
export { changesOfSources, folderSources } from './watch-sources.ts';
