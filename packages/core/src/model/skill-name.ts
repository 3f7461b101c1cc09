import { posix } from 'node:path';
import { getParentPath } from '../base/files/paths.ts';

/** Returns the form in which names are compared and linked: `My Skill` becomes `my-skill`. */
export function normalizeName(name: string): string {
  if (/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name)) return name;
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .normalize('NFKC');
}

export const SKILL_FILE = 'SKILL.md';

export function isSkillFile(fileName: string): boolean {
  return fileName.length === SKILL_FILE.length && fileName.toLowerCase() === 'skill.md';
}

/**
 * Returns the file that defines a skill, identically on every platform: `SKILL.md`, or else that
 * name in any letter case.
 */
export function pickSkillFile(fileNames: readonly string[]): string | undefined {
  return fileNames.includes(SKILL_FILE) ? SKILL_FILE : fileNames.filter(isSkillFile).sort()[0];
}

/**
 * Captures the skill directory and the relative path of a file from which agents read declarations.
 * Case-insensitive, as on macOS and Windows.
 */
export const DECLARING_FILE = /^(?:(.*)\/)??(skill\.md|\.?mcp\.json|agents\/openai\.ya?ml)$/is;

/** Lists the directory of each skill file among the portable `paths`. */
export function listSkillDirectories(paths: readonly string[]): string[] {
  return paths.filter((path) => isSkillFile(posix.basename(path))).map(getParentPath);
}
