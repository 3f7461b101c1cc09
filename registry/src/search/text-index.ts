// Text is tokenized here, so that SQLite and PostgreSQL index the same terms. It is also stemmed
// here, because SQLite's stemmer gives "deploy" and "deployment" different stems. Each database
// stems the terms again.
import { stemWords, tokenizeWords } from '@skillyard/core/kinds';
import { sql } from 'kysely';
import type { Visibility } from '../access/grant.ts';
import { buildHiddenCondition } from '../packages/package-summaries.ts';
import { type Reader, splitIntoBatches, type Writer } from '../storage/database.ts';
import type { TextQuery } from '../storage/engine.ts';
import { parseQueryWords } from './words.ts';

/** The pagination limit of a search. It also bounds the cost of ranking a very common word. */
export const MAX_SEARCH_RESULTS = 1000;
export const MAX_INDEXED_CHARACTERS = 100_000;
const MIN_PREFIX_LENGTH = 3;

/**
 * The full-text tables, each of which contains the text of the previous one and more. A match in an
 * earlier tier ranks higher.
 */
const TIERS = ['names', 'summaries', 'texts'] as const;

export type IndexName = 'skills' | 'packages';

export interface SearchEntry {
  id: number;
  scope: string;
  words: EntryWords;
}

/** The words of each tier. */
export type EntryWords = readonly string[];

/**
 * Each argument is the text that its tier adds. Slow for long texts, so call it outside a
 * transaction.
 */
export function buildEntryWords(
  ...tierTexts: [name: string, summary: string, text: string]
): EntryWords {
  return TIERS.map((_, tierIndex) => {
    const content = tierTexts.slice(0, tierIndex + 1).join(' ');
    return stemWords(tokenizeWords(content.slice(0, MAX_INDEXED_CHARACTERS))).join(' ');
  });
}

export async function addEntries(
  { db, text }: Writer,
  index: IndexName,
  allEntries: readonly SearchEntry[],
) {
  for (const entries of splitIntoBatches(allEntries)) {
    for (const [tierIndex, tier] of TIERS.entries()) {
      const rows = entries.map(({ id, scope, words }) => ({
        id,
        scope,
        words: words[tierIndex] ?? '',
      }));
      await text.insert(`${index}_${tier}`, rows).execute(db);
    }
  }
}

export async function removeEntries(
  { db, text }: Writer,
  index: IndexName,
  ids: readonly number[],
) {
  if (ids.length === 0) return;
  for (const tier of TIERS) await text.remove(`${index}_${tier}`, ids).execute(db);
}

export interface Search extends Visibility {
  text: string;
  from: number;
  size: number;
}

/** A subquery for the ids of the entries that belong to hidden packages. */
function selectHiddenEntries(index: IndexName, visibility: Visibility) {
  const condition = buildHiddenCondition(visibility);
  if (!condition) return undefined;
  const packages = sql`select id from packages where ${condition}`;
  return index === 'packages'
    ? packages
    : sql`select id from skills where package_id in (${packages})`;
}

/**
 * Finds one page of the entries that contain every word. If there are none, it retries with the
 * last word as a prefix.
 */
export function findEntries(
  { db, text }: Reader,
  index: IndexName,
  search: Search,
  /** The ids that rank before all other matches. */
  priorityIds: readonly number[],
): Promise<{ total: number; ids: number[] }> {
  return text.withSearchConnection(db, (connection) =>
    queryTiers({ db: connection, text }, index, search, priorityIds),
  );
}

async function queryTiers(
  { db, text }: Reader,
  index: IndexName,
  search: Search,
  priorityIds: readonly number[],
) {
  const { text: queryText, from, size, scopes } = search;
  const words = parseQueryWords(queryText);
  const hiddenIds = selectHiddenEntries(index, search);
  const query: TextQuery = { words: stemWords(words), scopes, hiddenIds, isPrefix: false };
  let tiers: readonly string[] = TIERS;
  const countMatches = async () =>
    (await text.count(`${index}_${tiers.at(-1)}`, query).execute(db)).rows[0]?.total ?? 0;
  let total = words.length > 0 ? await countMatches() : 0;
  if (total === 0 && (words.at(-1)?.length ?? 0) >= MIN_PREFIX_LENGTH) {
    query.isPrefix = true;
    // A prefix is not looked up in full texts, since nearly every long text would match.
    tiers = TIERS.slice(0, -1);
    total = await countMatches();
  }
  const end = Math.min(from + size, total, MAX_SEARCH_RESULTS);
  const ids = new Set(priorityIds);
  for (const tier of tiers) {
    if (ids.size >= end) break;
    const { rows } = await text.rank(`${index}_${tier}`, query, MAX_SEARCH_RESULTS).execute(db);
    for (const { id } of rows) ids.add(id);
  }
  return { total, ids: [...ids].slice(from, end) };
}
