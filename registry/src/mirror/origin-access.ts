import { hash } from 'node:crypto';
import { getField, getStringField, readBlob, SkillyardError } from '@skillyard/core/base';
import {
  isGitSpec,
  type openNpmClient,
  type openSession,
  type Spec,
} from '@skillyard/core/sources';
import { type AccessLevel, getManifestAccessLevel } from '../packages/access-level.ts';

type Session = ReturnType<typeof openSession>;
type NpmClient = Awaited<ReturnType<typeof openNpmClient>>;

/** The start of a ref advertisement in git's smart HTTP protocol, or in its dumb one. */
const REF_ADVERTISEMENT = /^(?:[\da-f]{4}# service=git-upload-pack|[\da-f]{40,64}\trefs\/)/;

/** Sends a GET without credentials. Returns the body, or undefined if the request fails. */
async function fetchAnonymously(client: NpmClient, { spool }: Session, location: string) {
  const url = new URL(location);
  [url.username, url.password] = ['', ''];
  try {
    return await client.download(url.href, { subject: url.href, spool });
  } catch (error) {
    if (error instanceof SkillyardError) return undefined;
    throw error;
  }
}

/**
 * Returns `public` only if the origin registry serves the document and the tarball of `version`
 * without credentials, and does not declare the package restricted.
 */
export async function probePackageAccess(
  client: NpmClient,
  session: Session,
  { packageName, version, integrity }: Record<'packageName' | 'version' | 'integrity', string>,
): Promise<AccessLevel> {
  const { registry, ...credentials } = await client.getAccess(packageName);
  const registryUrl = registry.replace(/\/?$/, '/');
  async function fetchJson(path: string): Promise<unknown> {
    const body = await fetchAnonymously(client, session, registryUrl + path);
    try {
      return body && JSON.parse(new TextDecoder().decode(readBlob(body)));
    } catch {
      // A proxy may respond with status 200 and its sign-in page.
      return undefined;
    }
  }

  const encodedName = packageName.replace('/', '%2f');
  const document = await fetchJson(encodedName);
  const manifest = getField(getField(document, 'versions'), version);
  const tarballUrl = getStringField(getField(manifest, 'dist'), 'tarball');
  const isDeclaredRestricted =
    getManifestAccessLevel(manifest) ||
    [document, manifest].some((data) =>
      /^(?:restricted|private)$/.test(getStringField(data, 'access') ?? ''),
    ) ||
    getField(await fetchJson(`-/package/${encodedName}/visibility`), 'public') === false;
  if (!tarballUrl || !URL.canParse(tarballUrl) || isDeclaredRestricted) return 'restricted';
  // If no credentials are configured, the import's tarball download is itself the anonymous probe.
  if (Object.keys(credentials).length === 0 && !new URL(registry).username) return 'public';
  const tarball = await fetchAnonymously(
    client,
    session,
    client.toMirrorUrl(tarballUrl, packageName),
  );
  const [algorithm = ''] = integrity.split('-', 1);
  const digest = tarball && hash(algorithm, readBlob(tarball), 'base64');
  return integrity === `${algorithm}-${digest}` ? 'public' : 'restricted';
}

/**
 * Returns `restricted` if reading `spec` needs credentials, as an ssh remote always does. A local
 * path belongs to the operator, and has no access level to inherit.
 */
export async function probeSourceAccess(spec: Spec, session: Session): Promise<AccessLevel> {
  if (spec.url) {
    // A URL is fetched without credentials, but a query string may contain one, as in a
    // share link.
    const { username, password, search } = new URL(spec.url);
    return username || password || search ? 'restricted' : 'public';
  }
  if (spec.location.kind !== 'host') return 'public';
  if (!isGitSpec(spec)) return 'restricted';
  // The git protocol has no authentication.
  if (/^git:\/\//i.test(spec.remote)) return 'public';
  if (!/^https?:\/\//i.test(spec.remote)) return 'restricted';
  // Uses plain HTTP, because git would load credentials from helpers, .netrc, `http.extraHeader`
  // and `insteadOf`.
  const url = `${spec.remote.replace(/\/+$/, '')}/info/refs?service=git-upload-pack`;
  const body = await fetchAnonymously(await session.getClient(spec.text), session, url);
  const [firstChunk] = body?.chunks() ?? [];
  return REF_ADVERTISEMENT.test(firstChunk?.toString('latin1', 0, 100) ?? '')
    ? 'public'
    : 'restricted';
}
