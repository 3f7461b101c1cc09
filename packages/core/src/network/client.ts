import { setMaxListeners } from 'node:events';
import { isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import type { Blob } from '../base/files/blob.ts';
import type { Spool } from '../base/files/spool.ts';
import { type Limit, limits } from '../base/limits.ts';
import { createAccessResolver, type RegistryAccess } from './access.ts';
import { createAgentSelector } from './agents.ts';
import { type NpmConfig, readNpmConfig } from './config.ts';
import type { PackageDocument } from './documents.ts';
import { toRequestError } from './failures.ts';
import { PUBLIC_REGISTRY } from './npmrc.ts';
import { fetchDocument, streamTarball } from './pacote.ts';
import { withRetries } from './retries.ts';
import { createSecretMasker } from './secrets.ts';
import type { ReadSettingsOptions } from './settings/read.ts';
import { assertRequiredRegistry, type RequiredRegistries } from './settings/registry-policy.ts';
import { type Route, resolveRegistryRoute } from './settings/routes.ts';
import { getPackageScope } from './settings/setting.ts';
import type { RequestLimits } from './watchdog.ts';

/** An unresponsive server is reported within thirty seconds. */
const IDLE_TIMEOUT_MS = 20_000;
/** The maximum timer delay. Passing it as a timeout leaves timeouts to the watchdog. */
const MAX_TIMER_DELAY_MS = 2 ** 31 - 1;

export interface ClientOptions extends ReadSettingsOptions {
  /** Overrides every registry in the settings. */
  registry?: string | undefined;
  requiredRegistries?: RequiredRegistries | undefined;
  signal?: AbortSignal | undefined;
}

export interface DownloadOptions {
  /** What is being fetched, for messages. */
  subject: string;
  spool: Spool;
  /** The package that the URL belongs to. If undefined, no credentials are sent. */
  packageName?: string;
  limit?: Limit;
  /** Called with each requested URL, so the last call has the final redirect target. */
  onRequest?: ((url: URL) => void) | undefined;
}

/**
 * Makes all of Skillyard's HTTP requests, with the user's settings, short timeouts and clear
 * errors.
 */
export interface NpmClient {
  config: NpmConfig;
  getRegistryUrl(packageName?: string): string;
  /** Returns the registry and credentials for a package, and prompts for any required consent. */
  getAccess(packageName: string): Promise<RegistryAccess>;
  /** Rewrites a URL on the default registry to the configured registry, as npm does. */
  toMirrorUrl(url: string, packageName: string): string;
  /** Options for one request by another of npm's libraries. Add the package's `RegistryAccess` to them. */
  getRequestOptions(): Record<string, unknown>;
  /** Converts the failure of such a request into a user-facing error. */
  explainError(error: unknown, subject: string, url: string): unknown;
  /** Fetches a package's document, memoized by `packageName` and `fullMetadata`. */
  getDocument(packageName: string, fullMetadata?: boolean): Promise<PackageDocument>;
  download(url: string, options: DownloadOptions): Promise<Blob>;
}

export async function openNpmClient(
  context: Context,
  options: ClientOptions = {},
): Promise<NpmClient> {
  const { registry, requiredRegistries, signal } = options;
  // Every request in flight, and every pause before a retry, listens to this one signal.
  if (signal) setMaxListeners(0, signal);
  const config = await readNpmConfig(context, options);
  const timeoutMs = Math.min(config.timeoutMs ?? IDLE_TIMEOUT_MS, MAX_TIMER_DELAY_MS);
  const servers = new Map<string, RequestLimits['server']>();
  function getRequestLimits({ origin }: URL, maxBytes: number): RequestLimits {
    const server = servers.getOrInsert(origin, { lastActivityMs: 0 });
    return { idleTimeoutMs: timeoutMs, maxBytes, server };
  }
  const createAnonymousOptions = (maxBytes = limits.document.max) => ({
    agent: createAgentSelector(config, context.env, (url) => getRequestLimits(url, maxBytes)),
    ca: config.ca,
    strictSSL: config.strictSsl,
    retry: { retries: 0 },
    userAgent: 'skillyard',
    timeout: timeoutMs,
    signal,
  });

  function resolveRoute(name: string): Route {
    const route = registry ? { url: registry } : resolveRegistryRoute(config.settings, name);
    assertRequiredRegistry(requiredRegistries, name, route);
    return route;
  }
  const getRegistryUrl = (name = 'any') => resolveRoute(name).url;
  const grantAccess = createAccessResolver(context, config);
  const accessByScope = new Map<string | undefined, Promise<RegistryAccess>>();
  const maskers: Array<(text: string) => string> = [];
  async function getAccess(name: string): Promise<RegistryAccess> {
    const route = resolveRoute(name);
    return accessByScope.getOrInsertComputed(getPackageScope(name), () =>
      grantAccess(name, route).then((grantedAccess) => {
        maskers.push(createSecretMasker(grantedAccess));
        return grantedAccess;
      }),
    );
  }

  const maskSecrets = (text: string) =>
    maskers.reduce((maskedText, masker) => masker(maskedText), text);
  const explainError = (
    error: unknown,
    subject: string,
    url: string,
    limit: Limit = limits.document,
  ) => toRequestError(error, { subject, url, limit }, config.blockedReasons, maskSecrets);
  const sendRequest = <T>(subject: string, url: string, attempt: () => Promise<T>, limit?: Limit) =>
    withRetries(attempt, { signal, onProgress: context.onProgress }).catch((error) =>
      Promise.reject(explainError(error, subject, url, limit)),
    );

  async function download(url: string, options: DownloadOptions): Promise<Blob> {
    const { subject, spool, packageName, limit = limits.download } = options;
    // A registry's credentials are sent only to its origin, regardless of the URL in its document.
    const access = packageName ? await getAccess(packageName) : undefined;
    const isDowngrade = access && /^https:/i.test(access.registry) && /^http:/i.test(url);
    const credentials = !isDowngrade && access;
    async function toBlob(stream: AsyncIterable<Buffer>): Promise<Blob> {
      const blob = spool.createBlob();
      for await (const chunk of stream) blob.write(chunk);
      return blob;
    }
    const attempt = async () =>
      streamTarball(
        url,
        { ...credentials, ...createAnonymousOptions(limit.max), timeout: MAX_TIMER_DELAY_MS },
        toBlob,
        options.onRequest,
      );
    return sendRequest(subject, url, attempt, limit);
  }

  const documents = new Map<string, Promise<PackageDocument>>();
  function getDocument(name: string, fullMetadata = false): Promise<PackageDocument> {
    async function attempt(access: RegistryAccess) {
      const packument = await fetchDocument(name, {
        ...access,
        ...createAnonymousOptions(),
        timeout: MAX_TIMER_DELAY_MS,
        fullMetadata,
      });
      if (isRecord(packument?.versions)) return { ...packument, name };
      throw new SkillyardError('not-found', `${name} has no published version.`, {
        hint: 'Check the name, and the registry in .npmrc.',
      });
    }
    return documents.getOrInsertComputed(`${name} ${fullMetadata}`, () =>
      getAccess(name).then((access) => sendRequest(name, access.registry, () => attempt(access))),
    );
  }

  return {
    config,
    getRegistryUrl,
    getAccess,
    getRequestOptions: () => createAnonymousOptions(),
    explainError,
    toMirrorUrl: (url, name) =>
      url.startsWith(PUBLIC_REGISTRY)
        ? getRegistryUrl(name).replace(/\/?$/, '/') + url.slice(PUBLIC_REGISTRY.length)
        : url,
    download,
    getDocument,
  };
}
