import type { ProviderSettings } from './oidc/provider.ts';

export interface Settings {
  /** Names this registry in its catalog and as a Claude Code marketplace. */
  name: string;
  /** Whether anyone may read the packages that are not restricted. */
  isPublic: boolean;
  /** The URL that clients use, without a trailing slash. By default, it is derived from the request. */
  url: string | undefined;
  /** Whether the X-Forwarded headers come from a trusted proxy. */
  trustsProxy: boolean;
  maxPackageBytes: number;
  /** The identity provider for user sign-in, if one is configured. */
  oidc: ProviderSettings | undefined;
}
