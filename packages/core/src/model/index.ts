export { ROOT_PLUGIN } from './component.ts';
export { createSelectionMatcher, type ExtensionSkill } from './extension.ts';
export { tokensCodec } from './formats/skill.ts';
export type { SkillItem } from './item.ts';
export { createProjectLayer } from './layer.ts';
export { isExtensionName, isVersion } from './manifest-schema.ts';

export { listNotes } from './notes.ts';
