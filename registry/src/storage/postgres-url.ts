import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getErrorCode, getErrorMessage } from '@skillyard/core/base';
import pg from 'pg';
import { parse } from 'pg-connection-string';

export const CONNECT_TIMEOUT_MS = 5000;

/** For each libpq `sslmode`, the modes to try in order. The driver has no fallback. */
const SSL_MODE_FALLBACKS = new Map([
  ['allow', ['disable', 'require']],
  ['prefer', ['require', 'disable']],
  ['no-verify', ['require']],
  ...['disable', 'require', 'verify-ca', 'verify-full'].map(
    (mode) => [mode, [mode]] as [string, string[]],
  ),
]);

/** Parses `url` as `psql` would. Returns a label without credentials, and the URLs to try in order. */
export function parsePostgresUrl(url: string): { label: string; candidateUrls: string[] } {
  const [baseUrl = '', query = ''] = url.split(/\?(.*)/s);
  const options = new URLSearchParams(query);
  const { PGHOST, PGSSLMODE, PGSSLROOTCERT } = process.env;
  const { host: urlHost, port, database } = parse(baseUrl);
  const host = options.get('host') || urlHost || PGHOST || 'localhost';
  const label = `PostgreSQL at ${host}${port ? `:${port}` : ''}/${database ?? ''}`;
  // `ssl` is a driver-specific option, and is passed through unchanged.
  if (options.has('ssl') && !options.has('sslmode')) return { label, candidateUrls: [url] };

  const defaultRootCert = join(homedir(), '.postgresql/root.crt');
  const rootCert =
    options.get('sslrootcert') || PGSSLROOTCERT || (existsSync(defaultRootCert) && defaultRootCert);
  const mode =
    options.get('sslmode') || PGSSLMODE || (rootCert === 'system' ? 'verify-full' : 'prefer');
  const modes = SSL_MODE_FALLBACKS.get(host.startsWith('/') ? 'disable' : mode);
  if (!modes) throw new Error(`"${mode}" is not a valid sslmode.`);
  if (rootCert === 'system' && mode !== 'verify-full') {
    throw new Error('sslrootcert=system needs sslmode=verify-full.');
  }
  options.delete('sslrootcert');
  if (rootCert && rootCert !== 'system') options.set('sslrootcert', rootCert);
  options.set('uselibpqcompat', 'true');
  const candidateUrls = modes.map((sslMode) => {
    options.set('sslmode', sslMode);
    return `${baseUrl}?${options}`;
  });
  return { label, candidateUrls };
}

/** Returns the first of `candidateUrls` that accepts a connection. */
export async function findConnectableUrl(candidateUrls: readonly string[]): Promise<string> {
  const failures = new Set<string>();
  for (const connectionString of candidateUrls) {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    try {
      await client.on('error', () => {}).connect();
      await client.end();
      return connectionString;
    } catch (error) {
      failures.add(getErrorMessage(error) || String(getErrorCode(error)));
    }
  }
  throw new Error([...failures].join('; '));
}
