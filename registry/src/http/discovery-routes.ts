import { getVisibility } from '../access/grant.ts';
import { readIndexEntries, readMarketplacePlugins } from '../packages/discovery.ts';
import { throwNotFound } from '../packages/records.ts';
import { stripNul } from '../storage/database.ts';
import { getBaseUrl, loadRequestedPackage, recordFetch } from './requests.ts';
import { sendArchive, sendList } from './responses.ts';
import type { App, RequestContext, Services } from './services.ts';

const INDEX_PATH = '/.well-known/agent-skills/index.json';
const INDEX_SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

/**
 * Serves the packages to clients that do not use npm's protocol: as a well-known skills index and
 * as a Claude Code marketplace.
 */
export function addDiscoveryRoutes(app: App, services: Services): void {
  const { database, settings } = services;

  function resolveAudience(ctx: RequestContext, subject: string) {
    const audience = { baseUrl: getBaseUrl(ctx, settings), ...getVisibility(ctx.get('grant')) };
    return {
      audience,
      key: `${subject} ${ctx.get('snapshot').revision} ${JSON.stringify(audience)}`,
    };
  }

  function sendIndex(ctx: RequestContext, packageName?: string) {
    const { audience, key } = resolveAudience(ctx, `index ${packageName}`);
    const skills = readIndexEntries(database, audience, packageName);
    return sendList(ctx, key, { $schema: INDEX_SCHEMA }, 'skills', skills);
  }

  app.get(INDEX_PATH, (ctx) => sendIndex(ctx));
  app.get(`/-/web/:name${INDEX_PATH}`, async (ctx) =>
    sendIndex(ctx, (await loadRequestedPackage(ctx, services)).name),
  );

  app.get('/-/skillyard/archives/:name/:skill/:file', async (ctx) => {
    const { id, name, listed } = await loadRequestedPackage(ctx, services);
    const { skill, file } = ctx.req.param();
    const row = await database.db
      .selectFrom('skills')
      .select('archive')
      .where('package_id', '=', id)
      .where('name', '=', stripNul(skill))
      .executeTakeFirst();
    if (!row || `sha256:${file}` !== `${row.archive}.tar.gz`)
      throwNotFound(`This version of ${skill}`);
    recordFetch(ctx, services, 'skill', name, listed);
    return sendArchive(ctx, services, row.archive);
  });

  app.on('GET', ['/marketplace.json', '/.claude-plugin/marketplace.json'], (ctx) => {
    const { name } = settings;
    const { audience, key } = resolveAudience(ctx, `marketplace ${name}`);
    const head = { name, owner: { name }, description: `The extensions at ${audience.baseUrl}` };
    return sendList(ctx, key, head, 'plugins', readMarketplacePlugins(database, audience));
  });
}
