import { toNpmUser } from '../packages/documents.ts';
import { type PackageSummary, withDeprecation } from '../packages/package-summaries.ts';
import { createBadRequestError } from '../packages/records.ts';
import { searchPackages, searchSkills, skillResultCodec } from '../search/search.ts';
import { MAX_SEARCH_RESULTS, type Search } from '../search/text-index.ts';
import { readSearch } from './requests.ts';
import { sendCached } from './responses.ts';
import type { App, RequestContext, Services } from './services.ts';

function readBoundedSearch(ctx: RequestContext): Search {
  const search = readSearch(ctx);
  if (!search.text || search.from < MAX_SEARCH_RESULTS) return search;
  throw createBadRequestError(
    `A search returns its first ${MAX_SEARCH_RESULTS} results only.`,
    'Add a search term.',
  );
}

export function addSearchRoutes(app: App, services: Services): void {
  const { database } = services;

  app.get('/-/skillyard/search', (ctx) => {
    const search = readBoundedSearch(ctx);
    const key = `skills ${ctx.get('snapshot').revision} ${JSON.stringify(search)}`;
    return sendCached(ctx, services, { key }, async () => {
      const { total, skills } = await searchSkills(database, search);
      const annotatedSkills = skills.map((skill) => ({
        ...skill,
        description: withDeprecation(skill.description, skill.extension.deprecated),
      }));
      return { total, skills: annotatedSkills.map(skillResultCodec.encode) };
    });
  });

  app.get('/-/v1/search', (ctx) => {
    const search = readBoundedSearch(ctx);
    // Keywords and scopes are indexed as terms, so the value after either qualifier still matches.
    search.text = search.text.replace(/(?<=^|\s)(?:keywords|scope):/g, '');
    const key = `packages ${ctx.get('snapshot').revision} ${JSON.stringify(search)}`;
    return sendCached(ctx, services, { key }, async () => {
      const { total, packages } = await searchPackages(database, search);
      return { objects: packages.map(toNpmResult), total };
    });
  });
}

function toNpmResult(summary: PackageSummary) {
  const { name, version, description, keywords, published, publisher, owners, deprecated } =
    summary;
  return {
    package: {
      name,
      version,
      description: withDeprecation(description, deprecated),
      deprecated: deprecated ?? undefined,
      keywords,
      date: published,
      publisher: publisher ? toNpmUser(publisher) : undefined,
      maintainers: owners.map(toNpmUser),
      links: {},
    },
  };
}
