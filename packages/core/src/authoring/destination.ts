import semver from 'semver';
import { getStringField } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { isLoopback } from '../base/loopback.ts';
import { findProject } from '../load/find-project.ts';
import type { DestinationOptions } from '../model/api/authoring.ts';
import { type NpmClient, openNpmClient } from '../network/client.ts';
import { PUBLIC_REGISTRY } from '../network/npmrc.ts';
import { isHttpUrl } from '../network/settings/routes.ts';
import { getPackageScope } from '../network/settings/setting.ts';
import type { PackedPackage } from './pack.ts';

export interface Destination {
  /** Its `requestOptions` contain the package's registry and credentials. */
  client: NpmClient;
  registry: string;
  /** Undefined if no tag is configured. */
  tag: string | undefined;
  /** Null selects the registry's default, under which a new scoped package is private. */
  access: 'public' | 'restricted' | null;
}

export function createPublishSettingError(message: string, hint: string): SkillyardError {
  return new SkillyardError('bad-publish-setting', message, { hint });
}

/**
 * Resolves the registry, tag and access level from `options`, then `publishConfig`, then the npm
 * config.
 */
export async function resolveDestination(
  context: Context,
  packed: Pick<PackedPackage, 'packageJson' | 'root'>,
  options: DestinationOptions,
): Promise<Destination> {
  const name = String(packed.packageJson.name);
  const scope = getPackageScope(name);
  // No other `publishConfig` key is read: it could configure a proxy that receives the token.
  const getPublishConfig = (key: string) => getStringField(packed.packageJson.publishConfig, key);
  const configuredRegistry =
    (scope && getPublishConfig(`${scope}:registry`)) || getPublishConfig('registry');
  const requestedRegistry = options.registry ?? configuredRegistry;
  if (requestedRegistry !== undefined && !isHttpUrl(requestedRegistry)) {
    throw createPublishSettingError(
      `"${requestedRegistry}" is not a registry URL.`,
      'Pass an http or https URL.',
    );
  }
  const projectRoot = packed.root ?? findProject(context)?.root;
  const client = await openNpmClient(context, {
    projectRoot,
    registry: requestedRegistry,
    isPublishing: true,
  });
  if (configuredRegistry && !options.registry) rejectHttpDowngrade(client, configuredRegistry);

  const tag = options.tag ?? getPublishConfig('tag') ?? client.config.tag;
  if (tag !== undefined && (semver.validRange(tag) || encodeURIComponent(tag) !== tag)) {
    throw createPublishSettingError(
      `"${tag}" cannot be a tag.`,
      'Use a word that is no version range, such as next.',
    );
  }
  const access = options.access ?? getPublishConfig('access') ?? client.config.access ?? null;
  if (access !== null && access !== 'public' && access !== 'restricted') {
    throw createPublishSettingError(
      `"${access}" is not an access level.`,
      'Use public or restricted.',
    );
  }
  if (access === 'restricted' && !scope) {
    throw createPublishSettingError(
      `${name} has no scope, so it cannot be restricted.`,
      `Call it @your-scope/${name}.`,
    );
  }
  const accessOptions = await client.getAccess(name);
  const requestOptions = () => ({ ...accessOptions, ...client.getRequestOptions() });
  return {
    client: { ...client, getRequestOptions: requestOptions },
    registry: accessOptions.registry,
    tag,
    access,
  };
}

/**
 * Rejects a plain HTTP registry that only `publishConfig` names. .npmrc keys tokens by host,
 * without the scheme, so a package could otherwise cause a token to be sent unencrypted.
 */
function rejectHttpDowngrade({ config }: NpmClient, registry: string): void {
  const { protocol, hostname, origin } = new URL(registry);
  if (protocol === 'https:') return;
  const userOrigins = config.userRegistries.map((url) => url.origin);
  if (userOrigins.includes(origin) || isLoopback(hostname)) return;
  throw createPublishSettingError(
    `publishConfig names ${origin}, which is plain HTTP and not in your own .npmrc.`,
    'If you trust it, pass it with --registry.',
  );
}

/**
 * Rejects an upload to the public registry without credentials. That usually indicates a missing
 * `.npmrc`, and the upload would expose the package before the registry rejects it.
 */
export function assertAuthenticated({ client, registry }: Destination): void {
  const isPublic = new URL(registry).host === new URL(PUBLIC_REGISTRY).host;
  const keys = Object.keys(client.getRequestOptions());
  if (!isPublic || keys.some((key) => key.startsWith(`//${new URL(registry).host}/`))) return;
  throw new SkillyardError('unauthorized', `You are not signed in to ${registry}.`, {
    details: client.config.blockedReasons,
    hint: 'Run npm login, or name your own registry with --registry or in .npmrc.',
  });
}
