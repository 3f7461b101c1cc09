import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import type { Grant } from '../access/grant.ts';
import type { DownloadCounter } from '../history/downloads.ts';
import type { Jobs } from '../jobs/queue.ts';
import type { Log } from '../log.ts';
import type { Settings } from '../settings.ts';
import type { Database } from '../storage/database.ts';
import type { RevisionSnapshot } from '../storage/snapshots.ts';
import type { Cache } from './cache.ts';
import type { Metrics } from './metrics.ts';

export interface Services {
  settings: Settings;
  database: Database;
  cache: Cache;
  jobs: Jobs;
  /** A dedicated thread for the catalog, so that readers and publishers do not block each other. */
  pages: Jobs;
  downloads: DownloadCounter;
  metrics: Metrics;
  log: Log;
}

interface Environment {
  Bindings: HttpBindings;
  /** Set once the request is authenticated. */
  Variables: {
    grant: Grant;
    snapshot: RevisionSnapshot;
    hasEndedSession?: boolean;
    hasExpiredGroups?: boolean;
  };
}

export type App = Hono<Environment>;

/** Hono's context for one request. */
export type RequestContext = Context<Environment>;
