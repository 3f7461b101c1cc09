import { MAX_DESCRIPTION_CHARACTERS, normalizeName } from '@skillyard/core/kinds';
import type { Visibility } from '../access/grant.ts';
import type { Reader } from '../storage/database.ts';
import {
  buildVisibleCondition,
  selectPackageSummaries,
  toPackageSummary,
  withDeprecation,
} from './package-summaries.ts';

const PAGE_SIZE = 500;
const INDEXABLE_NAME_PATTERN = /^[a-z0-9-]{1,64}$/;

export interface IndexScope extends Visibility {
  baseUrl: string;
}

/**
 * Yields the entries of a well-known skills index in pages. Each name has one skill, from the
 * package that has provided the name longest, so a newer package cannot hijack it.
 */
export async function* readIndexEntries(
  { db }: Reader,
  { baseUrl, ...visibility }: IndexScope,
  packageName?: string,
) {
  const query = db
    .selectFrom('skills')
    .innerJoin('packages', 'packages.id', 'skills.package_id')
    .innerJoin('versions', (join) =>
      join.onRef('versions.package_id', '=', 'packages.id').onRef('version', '=', 'listed'),
    )
    .select(['skills.name', 'description', 'deprecated', 'archive', 'packages.name as extension'])
    .where(buildVisibleCondition(visibility))
    .$if(packageName !== undefined, (builder) =>
      builder.where('packages.name', '=', packageName ?? ''),
    )
    .orderBy('skills.name')
    .orderBy('since')
    .orderBy('skills.package_id')
    .limit(PAGE_SIZE);
  for (let cursor: string | undefined = ''; cursor !== undefined;) {
    const rows: Awaited<ReturnType<typeof query.execute>> = await query
      .where('skills.name', '>', cursor)
      .execute();
    cursor = rows.at(-1)?.name;
    yield rows
      .filter(({ name }, index) => name !== rows[index - 1]?.name)
      .filter(({ name, archive }) => archive && INDEXABLE_NAME_PATTERN.test(name))
      .map(({ name, description, deprecated, archive, extension }) => ({
        name,
        type: 'archive',
        description: withDeprecation(description, deprecated).slice(0, MAX_DESCRIPTION_CHARACTERS),
        url: `${baseUrl}/-/skillyard/archives/${extension}/${name}/${archive.slice('sha256:'.length)}.tar.gz`,
        digest: archive,
      }));
  }
}

/**
 * Converts `@acme/kit` to `acme-kit`. If two packages map to one name, the newer one's id is
 * appended.
 */
function allocatePluginName(packageName: string, id: number, usedNames: Set<string>): string {
  let name = normalizeName(packageName) || 'extension';
  while (usedNames.has(name)) name = `${name}-${id}`;
  usedNames.add(name);
  return name;
}

/** Yields the plugins of a Claude Code marketplace in pages. */
export async function* readMarketplacePlugins(
  reader: Reader,
  { baseUrl, ...visibility }: IndexScope,
) {
  const usedNames = new Set<string>();
  const query = selectPackageSummaries(reader, visibility).orderBy('id').limit(PAGE_SIZE);
  for (let cursor: number | undefined = 0; cursor !== undefined;) {
    const rows: Awaited<ReturnType<typeof query.execute>> = await query
      .where('id', '>', cursor)
      .execute();
    cursor = rows.at(-1)?.id;
    yield rows.flatMap((row) => {
      const { name, version, description, deprecated, skillCount, componentCount, directories } =
        toPackageSummary(row);
      const plugin = {
        name: allocatePluginName(name, row.id, usedNames),
        description: withDeprecation(description, deprecated),
        version,
        source: { source: 'npm', package: name, version, registry: `${baseUrl}/` },
        skills: directories?.map((directory) => `./${directory}`),
      };
      return skillCount > 0 || componentCount ? [plugin] : [];
    });
  }
}
