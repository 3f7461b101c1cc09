import { basename } from 'node:path';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import {
  SKILL_LIMITS,
  type SkillSource,
  skillEntry,
} from '@modelcontextprotocol/server/ext/skills';
import { getErrorCode, getErrorMessage, readBlob } from '@skillyard/core/base';
import { SKILL_FILE } from '@skillyard/core/kinds';
import type { SkillItem } from '@skillyard/core/model';
import { decodeUtf8Text, listReadableFiles, readSkillFile } from '@skillyard/core/runtime';
import { getMimeType } from 'hono/utils/mime';
import type { ServedSkills } from '../served-skills.ts';
import { readStrictSkillFile } from './strict-skill.ts';

const PAGE_SIZE = 100;

export function buildSkillUri(name: string, path = SKILL_FILE): string {
  return `skill://${[name, ...path.split('/')].map(encodeURIComponent).join('/')}`;
}

/** Returns the name and path in `uri`, or an empty array if its percent-encoding is invalid. */
function parseSkillUri(uri: string): string[] {
  try {
    return /^skill:\/\/([^/]+)\/(.+)$/s.exec(uri)?.slice(1).map(decodeURIComponent) ?? [];
  } catch {
    return [];
  }
}

/** A skill too large for a host to verify is listed as dynamic, so its files are not read. */
async function describeSkill(item: SkillItem) {
  const supportingFiles = listReadableFiles(item).filter(([path]) => path !== basename(item.file));
  const skillFileBytes = await readStrictSkillFile(item);
  const size = supportingFiles.reduce((sum, [, file]) => sum + file.size, skillFileBytes.length);
  const isWithinLimits = supportingFiles.length < SKILL_LIMITS.files && size <= SKILL_LIMITS.bytes;
  const files = Object.fromEntries(
    isWithinLimits ? supportingFiles.map(([path, file]) => [path, readBlob(file)]) : [],
  );
  const entry = await skillEntry(item.name, { ...files, [SKILL_FILE]: skillFileBytes });
  return isWithinLimits ? entry : { ...entry, resources: 'dynamic' as const };
}

async function readResource(item: SkillItem, path: string) {
  const bytes = path === SKILL_FILE ? await readStrictSkillFile(item) : readSkillFile(item, path);
  const text = decodeUtf8Text(bytes);
  const mimeType = /\.md$/i.test(path) ? 'text/markdown' : getMimeType(path);
  return text === undefined ? { bytes, mimeType } : { text, mimeType: mimeType ?? 'text/plain' };
}

/**
 * Provides the enabled skills to the SDK's skills extension. Hosts read `disable-model-invocation`
 * from it.
 */
export function createSkillSource(skills: ServedSkills): SkillSource {
  const listEnabledEntries = async () =>
    (await skills.read('prompt')).entries.filter(({ skill }) => skill.enabled);
  const findEnabledItem = async (name: string | undefined) =>
    (await listEnabledEntries()).find(({ skill }) => skill.name === name)?.item;

  function describeIfValid(item: SkillItem) {
    return describeSkill(item).catch((error) => {
      skills.warn(`skills/list omits ${item.name}: ${getErrorMessage(error)}`);
      return undefined;
    });
  }

  return {
    // The cursor is the last name of the previous page, so that a change between two pages skips no
    // skill.
    async list({ cursor = 'after:' }) {
      if (!cursor.startsWith('after:')) {
        throw new ProtocolError(
          ProtocolErrorCode.InvalidParams,
          'This server did not issue the cursor.',
        );
      }
      const remainingEntries = (await listEnabledEntries()).filter(
        ({ skill }) => `after:${skill.name}` > cursor,
      );
      const page = remainingEntries.slice(0, PAGE_SIZE);
      const skillEntries = [];
      for (const { item } of page) skillEntries.push(await describeIfValid(item));
      return {
        skills: skillEntries.filter((entry) => entry !== undefined),
        nextCursor:
          remainingEntries.length > PAGE_SIZE ? `after:${page.at(-1)?.skill.name}` : undefined,
      };
    },
    async get(uri) {
      const [name, path] = parseSkillUri(uri);
      const item = path === SKILL_FILE ? await findEnabledItem(name) : undefined;
      return item && describeIfValid(item);
    },
    async read(uri) {
      const [name, path = ''] = parseSkillUri(uri);
      const item = await findEnabledItem(name);
      try {
        return item && (await readResource(item, path));
      } catch (error) {
        if (getErrorCode(error) === 'unknown-file' || getErrorCode(error) === 'outside-skill')
          return undefined;
        throw error;
      }
    },
    listResources: async () =>
      (await listEnabledEntries()).map(({ skill: { name, title, description } }) => ({
        uri: buildSkillUri(name),
        name,
        title,
        description,
        mimeType: 'text/markdown',
      })),
  };
}
