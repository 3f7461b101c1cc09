import {
  type FileTree,
  getStringField,
  readBlob,
  selectRecordsInDirectory,
} from '@skillyard/core/base';
import { SKILL_FILE, sumTokens } from '@skillyard/core/kinds';
import { createSelectionMatcher, type ExtensionSkill } from '@skillyard/core/model';
import { type Extension, readTreeJson } from '@skillyard/core/sources';
import { buildEntryWords, type EntryWords, MAX_INDEXED_CHARACTERS } from '../search/text-index.ts';
import type { Reader } from '../storage/database.ts';
import { readPackage } from './contents.ts';
import type { VersionSummary } from './package-summaries.ts';
import type { VersionRecord } from './records.ts';
import { archiveSkill } from './skill-archive.ts';
import { withStoredFiles } from './unpack.ts';

const REFERENCE_FILE_PATTERN = /\.(?:md|mdx|markdown|txt|rst)$/i;

interface IndexedSkill extends Pick<ExtensionSkill, 'name' | 'description' | 'tokens'> {
  words: EntryWords;
  archive?: ReturnType<typeof archiveSkill>;
}

/** The data that search and the well-known index store for a version while it is tagged `latest`. */
export interface Listing {
  summary: VersionSummary;
  /**
   * A preset has no skills, and a plugin may have none. One entry with an empty name then makes it
   * searchable.
   */
  skills: IndexedSkill[];
  /** The package's own search entry. */
  words: EntryWords;
}

/**
 * Builds the skills' archives and search text. This is slow, so it runs before the transaction
 * takes the write lock.
 */
export function prepareListing(packageName: string, tree: FileTree, extension: Extension): Listing {
  const manifest = readTreeJson(tree, 'package.json');
  const discoveredByName = new Map(
    extension.parsedSkills
      .toReversed()
      .map((discovered) => [discovered.document?.name, discovered]),
  );
  const selectedSkills = extension.contents.skills.filter(createSelectionMatcher());
  const directories = selectedSkills.map(({ name }) => discoveredByName.get(name)?.directory ?? '');
  const summary = {
    description: getStringField(manifest, 'description')?.slice(0, 1024) ?? '',
    keywords: [manifest.keywords].flat().filter((word) => typeof word === 'string'),
    skillCount: selectedSkills.length,
    componentCount: extension.contents.components?.length || undefined,
    tokens: sumTokens([...selectedSkills, ...(extension.contents.components ?? [])]),
    ...(!directories.every((directory) => /^skills\/[^/]+$/.test(directory)) && { directories }),
  };
  const keywords = summary.keywords.join(' ').slice(0, 1024);
  const skills = selectedSkills.map((skill): IndexedSkill => {
    const { name, title, description, tokens } = skill;
    const text = appendReferenceText(
      discoveredByName.get(name)?.document?.body ?? '',
      extension,
      skill,
    );
    const words = buildEntryWords(name, `${title} ${description} ${packageName} ${keywords}`, text);
    return { name, description, tokens, words, archive: archiveSkill(extension, skill) };
  });
  const skillText = selectedSkills.map((skill) => `${skill.name} ${skill.description}`).join(' ');
  const words = buildEntryWords(packageName, `${summary.description} ${keywords}`, skillText);
  const preset = { name: '', description: summary.description, tokens: summary.tokens, words };
  return { summary, skills: skills.length > 0 ? skills : [preset], words };
}

/** Returns a skill's `body` followed by its other documents, up to about `MAX_INDEXED_CHARACTERS`. */
function appendReferenceText(
  body: string,
  { contents, files }: Extension,
  { directory }: ExtensionSkill,
) {
  let text = body;
  for (const [path] of selectRecordsInDirectory(contents.files, directory)) {
    const remainingLength = MAX_INDEXED_CHARACTERS - text.length;
    if (remainingLength <= 0) break;
    const file = files.get(`${directory}/${path}`);
    if (
      !file ||
      !REFERENCE_FILE_PATTERN.test(path) ||
      path.toLowerCase() === SKILL_FILE.toLowerCase()
    )
      continue;
    // Each UTF-16 code unit takes up to three bytes in UTF-8.
    text += ` ${readBlob(file).toString('utf8', 0, remainingLength * 3)}`;
  }
  return text;
}

export function prepareStoredListing(reader: Reader, name: string, version: VersionRecord) {
  return withStoredFiles(reader, [version], (tree) =>
    prepareListing(name, tree, readPackage(tree, name)),
  );
}
