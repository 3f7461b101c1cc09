import { depSyntax } from './dep/spec.ts';
import { gitSyntax } from './git/spec.ts';
import { npmSyntax } from './npm/spec.ts';
import { pathSyntax } from './path/spec.ts';
import type {
  AvailableVersion,
  Fetcher,
  Release,
  Session,
  Source,
  SourceRequest,
  Spec,
} from './source.ts';
import { webSyntax } from './web/spec.ts';

/** The sources by `Spec.kind`, in parsing order. npm is last, because it rejects all other text. */
export const SOURCES: Record<string, Source> = {
  folder: { ...pathSyntax, importFetcher: () => import('./path/directory-fetcher.ts') },
  tarball: { ...pathSyntax, importFetcher: () => import('./archive-fetcher.ts') },
  dep: { ...depSyntax, importFetcher: () => import('./dep/fetcher.ts') },
  git: { ...gitSyntax, importFetcher: () => import('./git/fetcher.ts') },
  url: { ...webSyntax, importFetcher: () => import('./archive-fetcher.ts') },
  index: { ...webSyntax, importFetcher: () => import('./web/index-fetcher.ts') },
  npm: { ...npmSyntax, importFetcher: () => import('./npm/fetcher.ts') },
};

export async function loadFetcher({ kind }: Spec): Promise<Fetcher> {
  return (await (SOURCES[kind] as Source).importFetcher()).fetcher;
}

/** Resolves `spec` to its current best version. */
export async function resolveRelease(
  spec: Spec,
  session: Session,
  isForPlugin?: boolean,
): Promise<Release> {
  const [bestVersion] = await listAvailableVersions({ spec, isForPlugin }, session);
  return (bestVersion as AvailableVersion).getRelease();
}

export function toAvailableVersion(release: Release): AvailableVersion {
  return { version: release.version, tags: release.tags, getRelease: async () => release };
}

/**
 * Lists the versions that a request allows, best first. A directory, an archive or a git ref has
 * one.
 */
export async function listAvailableVersions(
  request: SourceRequest,
  session: Session,
): Promise<AvailableVersion[]> {
  const fetcher = await loadFetcher(request.spec);
  const result = await fetcher.resolve(request, session);
  return Array.isArray(result) ? result : [toAvailableVersion(result)];
}
