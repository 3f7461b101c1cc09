import ssri from 'ssri';
import { getField, getStringField, sortBy } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import { type Blob, readBlob } from '../../base/files/blob.ts';
import { limits } from '../../base/limits.ts';
import { getHttpStatus } from '../../network/failures.ts';
import type { Session } from '../source.ts';
import { downloadUrl } from './download.ts';

const SCHEMA_PATTERN = /^https:\/\/schemas\.agentskills\.io\/discovery\/0\.2\.\d+\/schema\.json$/;
const SKILL_NAME_PATTERN = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;
const ENTRY_TYPES = ['skill-md', 'archive'];
/** The HTTP statuses for a missing path. Object stores respond with 403. */
const ABSENT_REASON_BY_STATUS = new Map<number | undefined, string>([
  [403, 'not found, or access denied: 403'],
  [404, 'not found'],
  [410, 'gone'],
]);

export interface IndexEntry {
  name: string;
  type: string;
  url: string;
  /** In Subresource Integrity format. */
  integrity: string;
}

/** Reads the skills in a site's version 0.2 discovery index, sorted by name. */
export async function readDiscoveryIndex(site: string, session: Session): Promise<IndexEntry[]> {
  const { url, base, index } = await findIndex(site, session);
  const schema = getField(index, '$schema');
  if (schema === undefined) {
    throw new SkillyardError('old-index', `${url} is a version 0.1 index, which has no digests.`, {
      hint: "Ask the site for a 0.2 index, or add these skills from the site's git repository.",
    });
  }
  if (typeof schema !== 'string' || !SCHEMA_PATTERN.test(schema)) {
    throw createBadIndexError(url, `its $schema, ${JSON.stringify(schema)}, is not version 0.2`);
  }
  const entries = new Map<string, IndexEntry>();
  for (const item of getField(index, 'skills') as unknown[]) {
    const entry = readEntry(item, url, base, session);
    if (entry && entries.has(entry.name))
      throw createBadIndexError(url, `it lists "${entry.name}" twice`);
    if (entry) entries.set(entry.name, entry);
  }
  if (entries.size > 0) return sortBy(entries.values(), ({ name }) => name);
  throw new SkillyardError('no-skills', `${url} lists no skill that can be installed.`, {
    hint: 'Check the URL.',
  });
}

/** A URL that ends in .json is the index itself. Any other URL is a site with a well-known index. */
function listIndexUrls(site: string): string[] {
  const { origin, pathname } = new URL(site);
  if (pathname.endsWith('.json')) return [site];
  const base = origin + pathname.replace(/(?:\/\.well-known(?:\/(?:agent-)?skills)?)?\/*$/, '');
  return ['agent-skills', 'skills'].map((name) => `${base}/.well-known/${name}/index.json`);
}

async function findIndex(site: string, session: Session) {
  const details = [];
  for (const candidateUrl of listIndexUrls(site)) {
    // Relative URLs are resolved against the index's final URL: RFC 3986, section 5.1.3.
    let base = candidateUrl;
    const onRequest = ({ href }: URL) => {
      base = href;
    };
    try {
      const index = parseJson(
        await downloadUrl(candidateUrl, session, { limit: limits.dataFile, onRequest }),
      );
      if (Array.isArray(getField(index, 'skills'))) return { url: candidateUrl, base, index };
      // Many sites serve their home page for every URL.
      details.push(`${candidateUrl} (not JSON with a list of skills)`);
    } catch (error) {
      const reason = ABSENT_REASON_BY_STATUS.get(getHttpStatus(error));
      if (!reason) throw error;
      details.push(`${candidateUrl} (${reason})`);
    }
  }
  throw new SkillyardError('not-found', `${site} has no index of skills. Searched URLs:`, {
    details,
    hint: 'Check the URL. If it is a git repository, put git+ before it.',
  });
}

function parseJson(blob: Blob): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readBlob(blob)));
  } catch {
    return undefined;
  }
}

function readEntry(
  item: unknown,
  indexUrl: string,
  base: string,
  { addNote }: Session,
): IndexEntry | undefined {
  const getString = (key: string) => getStringField(item, key)?.trim() ?? '';
  const [name, type, rawUrl] = [getString('name'), getString('type'), getString('url')];
  if (type !== '' && !ENTRY_TYPES.includes(type)) {
    addNote(`Skipped "${name}" of ${indexUrl}: its type, "${type}", is not known.`);
    return undefined;
  }
  if (!SKILL_NAME_PATTERN.test(name))
    throw createBadIndexError(indexUrl, `"${name}" is not a skill's name`);
  if (type === '') throw createBadIndexError(indexUrl, `"${name}" has no type`);
  const url = (rawUrl && URL.parse(rawUrl, base)?.href) ?? '';
  if (!/^https?:/.test(url)) throw createBadIndexError(indexUrl, `"${name}" has no http(s) url`);
  const [, hex] = /^sha256:([0-9a-f]{64})$/i.exec(getString('digest')) ?? [];
  if (!hex) throw createBadIndexError(indexUrl, `"${name}" has no sha256 digest`);
  return { name, type, url, integrity: ssri.fromHex(hex, 'sha256').toString() };
}

export function createBadIndexError(url: string, problem: string): SkillyardError {
  return new SkillyardError('bad-index', `The index of ${url} cannot be used: ${problem}.`, {
    hint: 'Nothing was installed from it. Report this to the operator of that site.',
  });
}
