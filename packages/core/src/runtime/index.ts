export { memoizeByObject } from '../base/collections.ts';
export { listReadableFiles } from '../load/readable-files.ts';
export { readSkillCapabilities } from '../load/skill-capabilities.ts';
export {
  PROMPT_FORMATS,
  type Prompt,
  type PromptFormat,
  type SkillChanges,
} from '../model/api/library.ts';
export type { LoadedSkill } from '../model/api/skills.ts';
export type { SearchSkillsResult } from '../model/api/tools.ts';
export { createCatalogReader } from './catalog-reader.ts';
export { findEntry, loadEntry, matchEntry, readSkillBody, toSingleLine } from './load.ts';
export { buildPrompt, parseBudget } from './prompt/build.ts';
export { decodeUtf8Text, listSkillFiles, readSkillFile } from './skill-files.ts';
export { readCatalogSnapshot, type Snapshot, type SnapshotEntry } from './snapshot.ts';
export { createSubsetReader } from './subset.ts';
export { formatLoadedSkill, handleLoadSkillCall, LOAD_SKILL_TOOL } from './tools/load-skill.ts';
export { handleReadSkillFileCall, READ_SKILL_FILE_TOOL } from './tools/read-skill-file.ts';
export { handleSearchSkillsCall, SEARCH_SKILLS_TOOL } from './tools/search-skills.ts';
export { watchSkills } from './watch.ts';
