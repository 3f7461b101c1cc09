import { formatDiagnostic } from '../base/diagnostic.ts';
import { SkillyardError } from '../base/errors.ts';
import { ignoreNotFound, tryStat } from '../base/files/disk.ts';
import { createFileBlob } from '../base/files/file-blob.ts';
import { parseSkill, type SkillDocument } from '../kinds/skill/parse.ts';
import { resolvesOutsideCopy } from '../load/skill-directory.ts';
import type { LoadedSkill, Skill } from '../model/api/skills.ts';
import type { SkillItem } from '../model/item.ts';
import { normalizeName } from '../model/skill-name.ts';
import type { SkillSummary } from '../model/skill-summary.ts';
import type { Snapshot, SnapshotEntry } from './snapshot.ts';

/** Finds the skill named `rawName`, or else the first skill with that title, case-insensitively. */
export function matchEntry(
  entries: readonly SnapshotEntry[],
  rawName: string,
): SnapshotEntry | undefined {
  const foldText = (text: string) =>
    text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  const [text, name] = [foldText(rawName), normalizeName(rawName)];
  return (
    entries.find(({ skill }) => skill.name === text) ??
    entries.find(({ skill }) => foldText(skill.title) === text) ??
    entries.find(({ skill }) => skill.name === name)
  );
}

/**
 * If nothing matches, the error lists the available skills and the unreadable ones, since `rawName`
 * may refer to one of those.
 */
export function findEntry(
  snapshot: Snapshot,
  rawName: string,
  entries = snapshot.entries,
): SnapshotEntry {
  const entry = matchEntry(entries, rawName);
  if (entry) return entry;
  const errors = snapshot.diagnostics.filter(({ severity }) => severity === 'error');
  throw new SkillyardError('unknown-skill', `There is no skill called "${rawName}" here.`, {
    details: errors.map(formatDiagnostic),
    hint:
      entries.length > 0
        ? `Choose from: ${entries.map(({ skill }) => formatSkillLabel(skill)).join(', ')}`
        : 'No skill is available.',
  });
}

/** Collapses `text` to one line, so that a skill's text cannot inject further entries. */
export function toSingleLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

export function formatSkillLabel({ name, title }: Pick<Skill, 'name' | 'title'>): string {
  return `${name} (${toSingleLine(title)})`;
}

/** Returns undefined if the file is no longer a valid skill file. */
function readDocument(item: SkillItem): SkillDocument | undefined {
  const { file, name } = item;
  const stats = tryStat(file);
  if (!stats?.isFile() || resolvesOutsideCopy(item)) return undefined;
  return ignoreNotFound(() => parseSkill(createFileBlob(file, stats.size), file, name).skill);
}

export function loadEntry({ skill, item }: SnapshotEntry): LoadedSkill {
  const document = readDocument(item);
  if (!document) {
    throw new SkillyardError('unreadable-skill', `${item.file} cannot be read as a skill.`, {
      hint: 'If it was being edited, retry. If it was installed, run skillyard install --force.',
    });
  }
  const { body, frontmatter, allowedTools } = document;
  return {
    ...skill,
    body: body.trim(),
    frontmatter,
    allowedTools: frontmatter['allowed-tools'] ? allowedTools : null,
    folder: item.directory,
  };
}

/** Keyed by summary, which is reused across catalogs while its file is unchanged. */
const bodyCache = new WeakMap<SkillSummary, string>();

/** Returns a skill's trimmed body, cached for callers that need every body on each request. */
export function readSkillBody(item: SkillItem): string {
  const body = bodyCache.get(item.summary) ?? readDocument(item)?.body.trim();
  if (body !== undefined) bodyCache.set(item.summary, body);
  return body ?? '';
}
