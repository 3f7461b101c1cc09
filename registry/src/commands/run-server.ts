import { join } from 'node:path';
import { hasUsers } from '../access/users.ts';
import { createDownloadCounter } from '../history/downloads.ts';
import { createApp } from '../http/app.ts';
import { openCache } from '../http/cache.ts';
import { runMaintenance } from '../http/maintenance.ts';
import { createMetrics } from '../http/metrics.ts';
import { startServer } from '../http/server.ts';
import { startJobs } from '../jobs/queue.ts';
import { type LOG_LEVELS, openLog } from '../log.ts';
import { findRuleViolation } from '../oidc/trust-policy.ts';
import { listTrustRules } from '../oidc/trust-rules.ts';
import { seedRegistry } from '../packages/seed.ts';
import type { Database } from '../storage/database.ts';
import { getProviderSettings, type OidcOptions } from './oidc-options.ts';
import { printResult } from './output.ts';
import type { StorageOptions } from './storage.ts';

/** Serves until SIGINT or SIGTERM. Only `serve` imports this file, so other commands start sooner. */
export async function runServer(database: Database, options: ServeOptions): Promise<void> {
  const log = openLog(options.logLevel);
  const settings = {
    name: options.name,
    isPublic: !!options.public,
    url: options.url,
    trustsProxy: !!options.trustProxy,
    maxPackageBytes: options.maxPackageSize,
    oidc: getProviderSettings(options),
  };
  const cache = await openCache(options.redis?.trim(), log);
  // The build writes the seeds next to the chunk directory.
  if (options.seed) await seedRegistry(database, join(__dirname, '../seeds'), log);
  const [jobs, pages] = [startJobs(database.location, 2), startJobs(database.location, 1)];
  const downloads = createDownloadCounter(database);
  const services = {
    settings,
    database,
    cache,
    jobs,
    pages,
    downloads,
    metrics: createMetrics(),
    log,
  };
  const server = await startServer(createApp(services), options.host, options.port);
  const shutdown = new AbortController();
  const maintenance = runMaintenance(services, shutdown.signal);
  // The signal listeners are never removed, because Ctrl-C under `npm run` arrives twice: from the
  // terminal and from npm.
  const signal = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const { url } = server;
  log.info('listening', { url, database: database.label, public: settings.isPublic });
  printResult(options, { url }, `Listening on ${url}`);
  if (!settings.oidc && !(await hasUsers(database))) {
    log.warn('no-tokens', { next: 'Run `token create <user>` with the same --data.' });
  }
  for (const rule of await listTrustRules(database)) {
    const reason = findRuleViolation(rule);
    if (reason) log.warn('trust-rule-disabled', { id: rule.id, reason });
  }
  log.info('stopping', { signal: await signal });
  await server.stop();
  shutdown.abort();
  await maintenance;
  await Promise.all([jobs.stop(), pages.stop()]);
  log.info('stopped');
}

export interface ServeOptions extends StorageOptions, OidcOptions {
  port: number;
  host: string;
  public?: boolean;
  seed?: boolean;
  url?: string;
  trustProxy?: boolean;
  name: string;
  redis?: string;
  maxPackageSize: number;
  logLevel: (typeof LOG_LEVELS)[number];
}
