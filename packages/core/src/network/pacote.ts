import type { Readable } from 'node:stream';
// biome-ignore lint/style/noRestrictedImports: this is the file that guards it
import pacote from 'pacote';
import type { PackageDocument } from './documents.ts';

/*
 * pacote is used only to read a package's document and stream its tarball. Its git and directory
 * fetchers run package scripts and its `extract` has no limits, so those are never used. It gets no
 * cache, because it would fall back to it on a network failure and hide the error.
 */

interface Fetcher {
  resolved: string;
  packument(): Promise<PackageDocument>;
  tarballStream<T>(consume: (stream: Readable) => Promise<T>): Promise<T>;
  isRetriableError(): boolean;
}

const { RegistryFetcher, RemoteFetcher } = pacote as unknown as Record<
  'RegistryFetcher' | 'RemoteFetcher',
  new (
    spec: string,
    options: object,
  ) => Fetcher
>;

export function fetchDocument(name: string, options: object): Promise<PackageDocument> {
  return new RegistryFetcher(`${name}@*`, options).packument();
}

/**
 * Passes the bytes at `url` to `consume`. The caller must verify them: pacote checks integrity only
 * if the status is exactly 200, and with an integrity it reads npm's cache first.
 */
export function streamTarball<T>(
  url: string,
  options: { agent(url: URL): unknown; timeout: number },
  consume: (stream: AsyncIterable<Buffer>) => Promise<T>,
  onRequest?: (url: URL) => void,
): Promise<T> {
  // pacote does not report the final redirect URL, but it requests an agent for each hop.
  function getAgent(requestUrl: URL) {
    onRequest?.(requestUrl);
    return options.agent(requestUrl);
  }
  // Given the full URL, pacote would treat some paths on a git host as a repository.
  const fetcher = new RemoteFetcher(new URL(url).origin, { ...options, agent: getAgent });
  fetcher.resolved = url;
  // Before retrying, pacote deletes entries from npm's cache, which Skillyard must not modify.
  fetcher.isRetriableError = () => false;
  // A failed download may emit a second error after its consumer has stopped reading.
  return fetcher.tarballStream((stream) => consume(stream.on('error', () => {})));
}
