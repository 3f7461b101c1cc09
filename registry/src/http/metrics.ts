import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';

export type Metrics = ReturnType<typeof createMetrics>;

/** Metrics of this replica since it started. No label contains a package name or a user name. */
export function createMetrics() {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  return {
    registry,
    requests: new Histogram({
      name: 'skillyard_request_duration_seconds',
      help: 'The time until a response starts',
      labelNames: ['method', 'route', 'status'],
      buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers,
    }),
    downloads: new Counter({
      name: 'skillyard_downloads_total',
      help: 'Tarballs and archives of skills that were sent',
      registers,
    }),
    publishes: new Counter({
      name: 'skillyard_publishes_total',
      help: 'Publishes that were accepted',
      registers,
    }),
  };
}
