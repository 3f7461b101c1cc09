import { getField, getStringField, isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createErrorDiagnostic } from '../base/diagnostic.ts';
import { ignoreErrors, SkillyardError, toSkillyardError } from '../base/errors.ts';
import { readBlob } from '../base/files/blob.ts';
import { openSpool } from '../base/files/spool.ts';
import { limits } from '../base/limits.ts';
import { findProject } from '../load/find-project.ts';
import type { SearchHit, SearchResult } from '../model/api/authoring.ts';
import { isExtensionName } from '../model/manifest-schema.ts';
import { type NpmClient, openNpmClient } from '../network/client.ts';
import { getHttpStatus } from '../network/failures.ts';

export interface SearchOptions {
  /** Query only this registry instead of those in `.npmrc`. */
  registry?: string | undefined;
  /** The maximum number of hits per registry. */
  limit?: number | undefined;
}

type RegistryHits = { total: number; hits: Omit<SearchHit, 'registry'>[] };
type SearchRequest = (route: string, text: string) => Promise<unknown>;

/**
 * Searches every configured registry: for skills on a Skillyard registry, and for packages on
 * others.
 */
export async function searchRegistries(
  context: Context,
  query: string,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const { registry, limit = 20 } = options;
  const client = await openNpmClient(context, {
    projectRoot: findProject(context)?.root,
    registry,
  });
  const getRegistryUrl = (name: string) => client.getRegistryUrl(name).replace(/\/?$/, '/');
  const scopes = client.config.settings.all.flatMap(
    ({ key }) => /^(@.+):registry$/.exec(key)?.[1] ?? [],
  );
  // The client selects credentials by package name, so each registry gets a dummy name that maps to
  // it.
  const names = [...scopes.map((scope) => `${scope}/any`), 'any'];
  const registries = new Map(names.map((name) => [getRegistryUrl(name), name]));
  const outcomes = await Promise.allSettled(
    [...registries].map(async ([url, packageName]) => {
      const { total, hits } = await searchRegistry(
        createSearchRequester(client, url, packageName, limit),
        query,
      );
      // Drop a hit whose name `add` would resolve on another registry, where it could be a
      // different package.
      const installableHits = hits.filter(
        ({ extension: { name } }) => isExtensionName(name) && getRegistryUrl(name) === url,
      );
      const { origin, pathname } = new URL(url);
      const results = installableHits
        .slice(0, limit)
        .map((hit) => ({ ...hit, registry: origin + pathname }));
      return {
        total: Math.max(total - (hits.length - installableHits.length), results.length),
        results,
      };
    }),
  );
  const registryResults = outcomes.flatMap((outcome) =>
    outcome.status === 'fulfilled' ? outcome.value : [],
  );
  const errors = outcomes.flatMap((outcome) =>
    outcome.status === 'rejected' ? toSkillyardError(outcome.reason) : [],
  );
  if (registryResults.length === 0) throw errors[0];
  return {
    total: registryResults.reduce((sum, { total }) => sum + total, 0),
    results: registryResults.flatMap(({ results }) => results),
    diagnostics: errors.map(({ code, message, hint }) =>
      createErrorDiagnostic(code, code === 'consent-required' ? `${message}. ${hint}` : message),
    ),
  };
}

function createSearchRequester(
  client: NpmClient,
  registry: string,
  packageName: string,
  size: number,
): SearchRequest {
  return async (route, text) => {
    using spool = openSpool();
    const url = `${registry}${route}?${new URLSearchParams({ text, size: String(size), from: '0' })}`;
    const options = { subject: 'the search', spool, packageName, limit: limits.dataFile };
    const body = readBlob(await client.download(url, options)).toString();
    return ignoreErrors(() => JSON.parse(body));
  };
}

async function searchRegistry(request: SearchRequest, query: string): Promise<RegistryHits> {
  // Registries return various statuses for an unknown route, so any 4xx or a 501 means "not
  // supported".
  const response = await request('-/skillyard/search', query).catch((error) => {
    if ((getHttpStatus(error) ?? 500) >= 500 && getHttpStatus(error) !== 501) throw error;
  });
  const skills = getField(response, 'skills');
  if (!Array.isArray(skills)) return searchPackages(request, query);
  const hits = skills.map((skill) =>
    toHit(getStringField(skill, 'name') ?? null, skill, getField(skill, 'extension')),
  );
  return { total: Number(getField(response, 'total')) || 0, hits };
}

/**
 * Searches a plain npm registry. Most packages contain no skill, so a second query adds the
 * `agent-skills` keyword, and packages that mention skills are ranked first.
 */
async function searchPackages(request: SearchRequest, query: string): Promise<RegistryHits> {
  const [plainResponse, keywordResponse] = await Promise.all([
    request('-/v1/search', query).catch((error) => {
      if (getHttpStatus(error) !== 404) throw error;
    }),
    request('-/v1/search', `${query} keywords:agent-skills`).catch(() => undefined),
  ]);
  if (!Array.isArray(getField(plainResponse, 'objects'))) {
    throw new SkillyardError('search-unsupported', 'The registry does not support search.', {
      hint: 'Name another with --registry, or add a package by its name.',
    });
  }
  const packageRecords = [keywordResponse, plainResponse]
    .flatMap((response) => getField(response, 'objects') ?? [])
    .map((entry) => getField(entry, 'package'));
  const packages = [
    ...new Map(packageRecords.filter(isRecord).map((record) => [record.name, record])).values(),
  ];
  const getRank = ({ name, description, keywords }: Record<string, unknown>) =>
    /skill/i.test(JSON.stringify([name, description, keywords])) ? 0 : 1;
  const hits = packages
    .sort((a, b) => getRank(a) - getRank(b))
    .map((record) => toHit(null, record, record));
  return { total: Number(getField(plainResponse, 'total')) || 0, hits };
}

function toHit(
  name: string | null,
  descriptionSource: unknown,
  extension: unknown,
): RegistryHits['hits'][number] {
  const getString = (record: unknown, key: string) => getStringField(record, key) ?? '';
  return {
    name,
    description: getString(descriptionSource, 'description'),
    extension: { name: getString(extension, 'name'), version: getString(extension, 'version') },
  };
}
