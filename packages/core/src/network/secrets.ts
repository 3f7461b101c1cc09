import type { NpmrcValues } from './npmrc.ts';
import { type Setting, SIGNED_IN_REGISTRY } from './settings/setting.ts';

export const REGISTRY_KEY = /^(?:@[^:]+:)?registry$/;
export const CREDENTIAL_KEY = /^\/\/.+:(?:_authToken|_auth|username|_password)$/;
const CLIENT_CERTIFICATE_KEY = /^\/\/.+:(?:certfile|keyfile)$/;
/** Masking anything shorter would garble messages, and hide little. */
const MIN_MASKED_LENGTH = 5;

export function isSecret(key: string): boolean {
  return CREDENTIAL_KEY.test(key) || CLIENT_CERTIFICATE_KEY.test(key);
}

/**
 * Parses URLs as a request would, so that an alternative spelling is not treated as a different
 * host.
 */
export function listRegistryUrls(settings: readonly Setting[]): URL[] {
  return settings.flatMap(({ key, value }) =>
    (REGISTRY_KEY.test(key) || key === SIGNED_IN_REGISTRY) && URL.canParse(value)
      ? new URL(value)
      : [],
  );
}

export function getSecretHost(key: string): string {
  return key
    .slice(2)
    .replace(/\/.*|:@.*|:[_a-z]+$/is, '')
    .toLowerCase();
}

interface ConnectionSettings {
  registries: readonly URL[];
  values: NpmrcValues;
}

/**
 * Creates a matcher for the URLs at which `secrets` could be intercepted: over plain HTTP that the
 * user did not configure, or at the project's proxy. `effectiveSettings` includes the project's
 * settings.
 */
export function createExposureMatcher(
  secrets: Iterable<string>,
  userSettings: ConnectionSettings,
  effectiveSettings: ConnectionSettings,
) {
  const [userRegistries, effectiveRegistries] = [
    userSettings.registries,
    effectiveSettings.registries,
  ];
  const protectedHosts = new Set([
    ...[...secrets].map(getSecretHost),
    ...userRegistries
      .filter(({ username, password }) => username || password)
      .map(({ host }) => host),
  ]);
  const isOverridden = (key: string) => effectiveSettings.values[key] !== userSettings.values[key];
  const hasProjectProxy = ['proxy', 'https-proxy'].some(isOverridden);
  const hasProjectTrust = ['ca', 'cafile', 'strict-ssl'].some(isOverridden);

  return ({ host, protocol }: URL): boolean => {
    if (!protectedHosts.has(host)) return false;
    if (protocol === 'https:') return hasProjectProxy && hasProjectTrust;
    // The user's registry settings for this host take precedence. Without any, the project's apply.
    const hostRegistries = [userRegistries, effectiveRegistries].map((urls) =>
      urls.filter((url) => url.host === host),
    );
    const decidingRegistries = hostRegistries.find((urls) => urls.length > 0) ?? [];
    return hasProjectProxy || !decidingRegistries.some((url) => url.protocol === 'http:');
  };
}

/**
 * Creates a function that masks the credentials of `settings`, in each form that a server could
 * echo.
 */
export function createSecretMasker(settings: NpmrcValues): (text: string) => string {
  const forms = Object.entries(settings).flatMap(([key, value]) => {
    if (!CREDENTIAL_KEY.test(key) || key.endsWith(':username')) return [];
    const decoded = Buffer.from(value, 'base64').toString();
    const pair = `${settings[key.replace(/_password$/, 'username')]}:${decoded}`;
    return key.endsWith(':_authToken')
      ? value.trim()
      : [Buffer.from(pair).toString('base64'), value, decoded];
  });
  const maskedForms = forms.filter((form) => form.length >= MIN_MASKED_LENGTH);
  return (text) =>
    maskedForms.reduce((maskedText, form) => maskedText.replaceAll(form, '***'), text);
}
