import { basename } from 'node:path';
import { findItemCapabilities } from '../kinds/capabilities.ts';
import { parseSkill } from '../kinds/skill/parse.ts';
import type { Capabilities } from '../model/capabilities.ts';
import type { SkillItem } from '../model/item.ts';
import { listReadableFiles } from './readable-files.ts';

/** Returns the recorded capabilities of an extension's unedited skill, and scans any other skill. */
export function readSkillCapabilities(
  item: SkillItem,
  isEdited?: boolean,
): Capabilities | undefined {
  if (item.installed && !isEdited) return item.installed.capabilities;
  const files = listReadableFiles(item);
  const file = new Map(files).get(basename(item.file));
  const document = file && parseSkill(file, item.file, item.name).skill;
  return findItemCapabilities({ kind: 'skill', files, document });
}
