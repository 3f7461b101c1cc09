import { defineRecord } from '@skillyard/core/base';
import type { SkillSummary } from '@skillyard/core/kinds';
import { tokensCodec } from '@skillyard/core/model';
import { type InferResult, type SqlBool, sql } from 'kysely';
import type { Visibility } from '../access/grant.ts';
import type { Reader } from '../storage/database.ts';

/** The version data that package lists display, computed once at publish time. */
export interface VersionSummary {
  description: string;
  keywords: string[];
  skillCount: number;
  /** Present for a plugin that has components other than skills. */
  componentCount?: number | undefined;
  tokens: SkillSummary['tokens'];
  /** The skills' directories in the package, unless all are directly in `skills/`. */
  directories?: string[];
}

/** The format of `versions.about`. */
export const versionSummaryCodec = defineRecord<VersionSummary>({
  description: 'description',
  keywords: 'keywords',
  skillCount: 'skillCount',
  componentCount: 'partCount',
  tokens: ['tokens', tokensCodec],
  directories: 'folders',
});

export function parseVersionSummary(json: string): VersionSummary {
  return versionSummaryCodec.decode(JSON.parse(json));
}

export interface PackageSummary extends VersionSummary {
  name: string;
  version: string;
  owners: string[];
  publisher: string | null;
  published: string;
  deprecated: string | null;
}

function buildScopeCondition(scopes: readonly string[]) {
  return scopes.length > 0 ? sql<SqlBool>`scope in (${sql.join(scopes)})` : sql<SqlBool>`false`;
}

/**
 * Builds the condition on `packages` that matches those hidden from a caller. Undefined if none is
 * hidden.
 */
export function buildHiddenCondition({ restrictedScopes, hiddenScopes }: Visibility) {
  if (!restrictedScopes && hiddenScopes.length === 0) return undefined;
  const isRestricted = restrictedScopes
    ? sql`(restricted = 1 and not ${buildScopeCondition(restrictedScopes)})`
    : sql`false`;
  return sql<SqlBool>`(${isRestricted} or ${buildScopeCondition(hiddenScopes)})`;
}

/**
 * Builds the condition on `packages` that matches those that a caller may see and that have a
 * version.
 */
export function buildVisibleCondition(visibility: Visibility) {
  const isInScope =
    visibility.scopes.length > 0 ? buildScopeCondition(visibility.scopes) : sql`true`;
  const hiddenCondition = buildHiddenCondition(visibility) ?? sql`false`;
  return sql<SqlBool>`(listed <> '' and ${isInScope} and not ${hiddenCondition})`;
}

/** Builds a query for each visible package with its `latest` version. */
export function selectPackageSummaries({ db }: Reader, visibility: Visibility) {
  return db
    .selectFrom('packages')
    .innerJoin('versions', (join) =>
      join.onRef('package_id', '=', 'id').onRef('version', '=', 'listed'),
    )
    .select(['id', 'name', 'version', 'owners', 'publisher', 'published', 'deprecated', 'about'])
    .where(buildVisibleCondition(visibility));
}

type PackageSummaryRow = InferResult<ReturnType<typeof selectPackageSummaries>>[number];

export function toPackageSummary({ id, about, owners, ...row }: PackageSummaryRow): PackageSummary {
  return { ...row, ...parseVersionSummary(about), owners: JSON.parse(owners) };
}

/** Prefixes a deprecated entry's description, the only field of a list entry that clients display. */
export function withDeprecation(
  description: string,
  deprecated: string | null | undefined,
): string {
  return deprecated ? `(Deprecated) ${description}`.trim() : description;
}
