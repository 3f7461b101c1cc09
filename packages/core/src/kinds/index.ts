export {
  CAPABILITY_KINDS,
  type Capabilities,
  type CapabilityKind,
  describeCapabilities,
  getAddedCapabilities,
} from '../model/capabilities.ts';
export { COMPONENT_KINDS, formatItemId } from '../model/kind.ts';
export type { Component } from '../model/plugin.ts';
export { normalizeName, SKILL_FILE } from '../model/skill-name.ts';
export type { SkillSummary } from '../model/skill-summary.ts';
export { findItemCapabilities } from './capabilities.ts';
export { findCapabilities } from './skill/find-capabilities.ts';
export {
  decodeText,
  MAX_COMPATIBILITY_CHARACTERS,
  MAX_DESCRIPTION_CHARACTERS,
  parseSkill,
} from './skill/parse.ts';
export { rewriteSkill } from './skill/rewrite.ts';
export {
  estimateEntryTokens,
  estimatePromptCost,
  sumTokens,
} from './skill/tokens.ts';
export { UPSTREAM_SUFFIX } from './skill/unfinished-merge.ts';
export { stemWords, tokenizeWords } from './skill/words.ts';
export { getItemNoun, KIND_HANDLERS } from './table.ts';
