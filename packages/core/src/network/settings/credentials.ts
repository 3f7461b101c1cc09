import type { ConsentRequest, Env } from '../../base/context.ts';
import type { NpmrcValues } from '../npmrc.ts';
import { CREDENTIAL_KEY, getSecretHost, isSecret } from '../secrets.ts';
import { listCredentialConsents } from './consent.ts';
import { listManagerSettings } from './managers.ts';
import type { LoadedSetting, LoadedSettings } from './read.ts';
import { type Route, readsEnvironment } from './routes.ts';
import {
  collectFirstValues,
  getCredentialUrlPrefix,
  getPackageScope,
  getSettingTool,
  isProjectSetting,
  type Setting,
} from './setting.ts';

const CREDENTIAL_KEY_PATTERN = /^(\/\/.+?)(?::(@[^:/]+))?:(\w+)$/;

export interface Credential extends Setting {
  /** The consents required before the credential is sent. */
  requiredConsents: ConsentRequest[];
}

interface CredentialOptions {
  packageName: string;
  route: Route;
  /** The hosts in the user's settings. */
  userHosts: ReadonlySet<string>;
  env: Env;
}

function parseCredentialKey({ key }: Setting) {
  const [, urlPrefix = '', scope, name = ''] = CREDENTIAL_KEY_PATTERN.exec(key) ?? [];
  return { urlPrefix, scope, name };
}

/**
 * Selects the credentials for one package in priority order: those of its registry, then those of
 * other URLs that may host its tarball. `unsetCredentials` are the registry's with an unset
 * variable.
 */
export function selectCredentials(settings: LoadedSettings, options: CredentialOptions) {
  const { packageName, route, userHosts, env } = options;
  const secrets = settings.all.filter(
    (setting) =>
      (isProjectSetting(setting) ? CREDENTIAL_KEY.test(setting.key) : isSecret(setting.key)) &&
      [undefined, getPackageScope(packageName)].includes(parseCredentialKey(setting).scope),
  );
  const manager = settings.manager ?? (route.setting ? getSettingTool(route.setting) : 'npm');
  const managerSecrets = listManagerSettings(manager, secrets);
  const rankedSecrets = [...new Set([...managerSecrets, ...secrets])];
  const isUnset = ({ variables }: LoadedSetting) =>
    variables.some((name) => env[name] === undefined);
  const usableSecrets = rankedSecrets.filter(
    (setting) => setting.value !== '' && !isUnset(setting),
  );

  const registry = getCredentialUrlPrefix(route.url);
  const isForRegistry = (setting: Setting) =>
    CREDENTIAL_KEY.test(setting.key) &&
    registry.startsWith(parseCredentialKey(setting).urlPrefix.replace(/\/?$/, '/'));
  const isTrusted = (setting: LoadedSetting) =>
    !setting.hostSource &&
    (!readsEnvironment(setting) || userHosts.has(getSecretHost(setting.key)));
  // The active tool's password overrides another tool's token, and a scope's token overrides a
  // host's.
  const registrySecrets = filterIfAnyMatch(
    filterIfAnyMatch(usableSecrets.filter(isForRegistry), (setting) =>
      managerSecrets.includes(setting),
    ),
    (setting) => parseCredentialKey(setting).scope !== undefined,
  );
  const otherSecrets = usableSecrets.filter(
    (setting) => !isForRegistry(setting) && isTrusted(setting),
  );
  const credentials = [...registrySecrets, ...otherSecrets].map(
    (setting): Credential => ({
      ...setting,
      requiredConsents: isTrusted(setting) ? [] : listCredentialConsents(setting, route.url),
    }),
  );
  return {
    credentials,
    unsetCredentials: rankedSecrets.filter((setting) => isForRegistry(setting) && isUnset(setting)),
  };
}

/** Returns the matching items, or all `items` if none matches. */
function filterIfAnyMatch<T>(items: T[], isMatch: (item: T) => boolean): T[] {
  return items.some(isMatch) ? items.filter(isMatch) : items;
}

/** Converts credentials to the option keys that npm-registry-fetch reads. */
export function toRequestOptions(credentials: readonly Setting[]): NpmrcValues {
  return collectFirstValues(
    credentials.map((setting) => {
      const { urlPrefix, name } = parseCredentialKey(setting);
      // Yarn and Bun accept "user:password" unencoded. Base64 never contains a colon.
      const isPlain = name === '_auth' && setting.value.includes(':');
      const value = isPlain ? Buffer.from(setting.value).toString('base64') : setting.value;
      return { ...setting, key: `${urlPrefix}:${name}`, value };
    }),
  );
}
