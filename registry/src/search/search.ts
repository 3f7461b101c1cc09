import { defineRecord } from '@skillyard/core/base';
import { normalizeName, type SkillSummary } from '@skillyard/core/kinds';
import { tokensCodec } from '@skillyard/core/model';
import type { SelectQueryBuilder } from 'kysely';
import {
  buildVisibleCondition,
  type PackageSummary,
  selectPackageSummaries,
  toPackageSummary,
} from '../packages/package-summaries.ts';
import type { Reader } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';
import { findEntries, MAX_SEARCH_RESULTS, type Search } from './text-index.ts';

export interface SkillSearchResult extends Pick<SkillSummary, 'description' | 'tokens'> {
  /** Null for a preset, which has no skills. */
  name: string | null;
  extension: { name: string; version: string; deprecated?: string };
}

/** A result of `/-/skillyard/search`. */
export const skillResultCodec = defineRecord<SkillSearchResult>({
  name: 'name',
  description: 'description',
  tokens: ['tokens', tokensCodec],
  extension: [
    'extension',
    defineRecord({ name: 'name', version: 'version', deprecated: 'deprecated' }),
  ],
});

/**
 * Searches skills by name, description, extension and text, and presets with them. An empty query
 * lists all skills by name.
 */
export async function searchSkills(reader: Reader, search: Search) {
  const visibleQuery = reader.db
    .selectFrom('skills')
    .innerJoin('packages', 'packages.id', 'skills.package_id')
    .where(buildVisibleCondition(search));
  const namedQuery = visibleQuery.where('skills.name', '<>', '');
  const byNameQuery = namedQuery.select('skills.id').orderBy('skills.name').orderBy('skills.since');
  const exactMatchQuery = byNameQuery.where('skills.name', '=', normalizeName(search.text));
  const { total, ids } = search.text
    ? await findEntries(
        reader,
        'skills',
        search,
        await fetchIds(exactMatchQuery, 0, MAX_SEARCH_RESULTS),
      )
    : {
        total: await countRows(namedQuery),
        ids: await fetchIds(byNameQuery, search.from, search.size),
      };
  const rows = await loadInOrder(ids, () =>
    visibleQuery
      .innerJoin('versions', (join) =>
        join.onRef('versions.package_id', '=', 'packages.id').onRef('version', '=', 'listed'),
      )
      .select(['skills.id', 'skills.name', 'description', 'tokens', 'version', 'deprecated'])
      .select('packages.name as extension')
      .where('skills.id', 'in', ids)
      .execute(),
  );
  const skills = rows.map(
    ({ name, description, tokens, extension, version, deprecated }): SkillSearchResult => ({
      name: name || null,
      description,
      tokens: tokensCodec.decode(JSON.parse(tokens)),
      extension: { name: extension, version, ...(deprecated && { deprecated }) },
    }),
  );
  return { total, skills };
}

/**
 * Searches packages by name, description, keywords and skills. An empty query lists the most
 * recently changed first.
 */
export async function searchPackages(
  reader: Reader,
  search: Search,
): Promise<{ total: number; packages: PackageSummary[] }> {
  const visibleQuery = reader.db.selectFrom('packages').where(buildVisibleCondition(search));
  const newestFirstQuery = visibleQuery
    .select('id')
    .orderBy('modified', 'desc')
    .orderBy('id', 'desc');
  const exactMatchQuery = newestFirstQuery.where('name', '=', search.text);
  const { total, ids } = search.text
    ? await findEntries(reader, 'packages', search, await fetchIds(exactMatchQuery, 0, 1))
    : {
        total: await countRows(visibleQuery),
        ids: await fetchIds(newestFirstQuery, search.from, search.size),
      };
  const rows = await loadInOrder(ids, () =>
    selectPackageSummaries(reader, search).where('id', 'in', ids).execute(),
  );
  return { total, packages: rows.map(toPackageSummary) };
}

type Query<Row> = SelectQueryBuilder<Tables, keyof Tables, Row>;

async function fetchIds(query: Query<{ id: number }>, from: number, size: number) {
  return (await query.limit(size).offset(from).execute()).map(({ id }) => id);
}

async function countRows(query: Query<object>): Promise<number> {
  const [row] = await query.select(({ fn }) => fn.countAll().as('total')).execute();
  return Number(row?.total);
}

/**
 * Loads rows in the order of `ids`, skipping any that a publish has replaced since the search found
 * them.
 */
async function loadInOrder<Row extends { id: number }>(ids: number[], load: () => Promise<Row[]>) {
  const rows = new Map((ids.length > 0 ? await load() : []).map((row) => [row.id, row]));
  return ids.flatMap((id) => rows.get(id) ?? []);
}
