import { chmodSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createMemoryBlob } from '../base/files/blob.ts';
import { renamePath, replaceFile, resolveRealPath } from '../base/files/disk.ts';
import { isInside } from '../base/files/paths.ts';
import { parseSkill } from '../kinds/skill/parse.ts';
import { rewriteSkill } from '../kinds/skill/rewrite.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { isInstalledCopy } from './find-skills.ts';
import type { Finding, Rule } from './rules.ts';

const HEADER_RULES = new Set<Rule>([
  'header-start',
  'header-recovered',
  'missing-name',
  'name-format',
  'allowed-tools-format',
]);
/** The rules that `lint --fix` can fix, because each has exactly one correct fix. */
export const FIXABLE_RULES = new Set<Rule>([
  ...HEADER_RULES,
  'file-name-case',
  'not-executable',
  'script-line-ends',
]);

/**
 * Whether the finding can be fixed without following a symlink out of `allowedRoots` or into an
 * installed copy.
 */
export function canFix(
  { code, path }: Finding,
  root: string,
  allowedRoots: readonly string[],
): boolean {
  if (!FIXABLE_RULES.has(code)) return false;
  const realPath = resolveRealPath(join(root, path));
  if (
    isInstalledCopy(dirname(realPath)) ||
    !allowedRoots.some((allowedRoot) => isInside(allowedRoot, realPath))
  )
    return false;
  if (!HEADER_RULES.has(code)) return true;
  return fixHeader(join(root, path), code === 'allowed-tools-format') !== undefined;
}

export function fixFindings(findings: readonly Finding[], root: string): void {
  for (const [path, fileFindings] of Map.groupBy(findings, (finding) => join(root, finding.path))) {
    const hasFinding = (rule: Rule) => fileFindings.some(({ code }) => code === rule);
    const realPath = resolveRealPath(path);
    if (fileFindings.some(({ code }) => HEADER_RULES.has(code))) {
      const fixedBytes = fixHeader(path, hasFinding('allowed-tools-format'));
      if (fixedBytes) replaceFilePreservingMode(realPath, fixedBytes);
    }
    if (hasFinding('script-line-ends')) {
      const text = readFileSync(realPath, 'latin1').replaceAll('\r\n', '\n');
      replaceFilePreservingMode(realPath, Buffer.from(text, 'latin1'));
    }
    if (hasFinding('not-executable')) {
      // Add the execute bit wherever the read bit is set.
      const { mode } = statSync(realPath);
      chmodSync(realPath, mode | ((mode & 0o444) >> 2));
    }
    if (hasFinding('file-name-case')) renamePath(path, join(dirname(path), SKILL_FILE));
  }
}

/**
 * Returns the file with a standard header, unless rewriting would change the skill or lose a
 * comment.
 */
function fixHeader(path: string, shouldJoinTools: boolean): Buffer | undefined {
  const parseBytes = (bytes: Buffer) =>
    parseSkill(createMemoryBlob(bytes), SKILL_FILE, basename(dirname(path))).skill;
  const originalBytes = readFileSync(path);
  const skill = parseBytes(originalBytes);
  if (!skill) return undefined;
  const tools = shouldJoinTools ? { 'allowed-tools': skill.allowedTools.join(' ') } : {};
  const rewrittenBytes = rewriteSkill(originalBytes, skill.name, tools);
  const fixedSkill = parseBytes(rewrittenBytes);
  const countHashSigns = (bytes: Buffer) => bytes.toString().split('#').length;
  const isEquivalent =
    fixedSkill?.description === skill.description && fixedSkill.body === skill.body;
  return isEquivalent &&
    !fixedSkill.needsRewrite &&
    countHashSigns(rewrittenBytes) >= countHashSigns(originalBytes)
    ? rewrittenBytes
    : undefined;
}

function replaceFilePreservingMode(path: string, bytes: Buffer): void {
  const { mode } = statSync(path);
  replaceFile(path, bytes, `${path}.${process.pid}.tmp`);
  chmodSync(path, mode);
}
