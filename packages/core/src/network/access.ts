import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import type { NpmConfig } from './config.ts';
import type { NpmrcValues } from './npmrc.ts';
import { getSecretHost } from './secrets.ts';
import { formatConsentHint, listMappingConsents, openConsentStore } from './settings/consent.ts';
import { selectCredentials, toRequestOptions } from './settings/credentials.ts';
import type { Route } from './settings/routes.ts';

/** A package's registry and its permitted credentials, in the format of npm-registry-fetch. */
export type RegistryAccess = NpmrcValues & { registry: string };

/**
 * Creates a function that resolves the access for a package's requests, and prompts for any
 * required consent. The reason for each omitted credential is added to `config.blockedReasons`.
 */
export function createAccessResolver(context: Context, config: NpmConfig) {
  const { settings, userHosts, blockedReasons } = config;
  const consents = openConsentStore(context);
  const addBlockedReason = (reason: string) =>
    void (blockedReasons.includes(reason) || blockedReasons.push(reason));

  return async (packageName: string, route: Route): Promise<RegistryAccess> => {
    const options = { packageName, route, userHosts, env: context.env };
    const { credentials, unsetCredentials } = selectCredentials(settings, options);
    const [mappingConsent] = listMappingConsents(route);
    if (mappingConsent && !(await consents.obtainAll([mappingConsent]))) {
      // The hint covers the credential's consent too, so that CI does not fail a second time.
      const otherConsents = credentials
        .flatMap(({ requiredConsents }) => requiredConsents)
        .filter((requiredConsent) => !consents.hasConsent(requiredConsent));
      throw new SkillyardError('consent-required', mappingConsent.message, {
        details: otherConsents.map(({ message }) => message),
        hint: formatConsentHint(context, [mappingConsent, ...otherConsents]),
      });
    }
    for (const { file, variables } of unsetCredentials) {
      addBlockedReason(
        `The credential in ${file} needs ${variables.join(' and ')}, which is not set.`,
      );
    }

    const url = new URL(route.url);
    const allowedCredentials = [];
    for (const credential of credentials) {
      const { key, requiredConsents } = credential;
      if (config.isExposed(url) && getSecretHost(key) === url.host) {
        addBlockedReason(
          `"${key}" was not sent, because the project's settings would expose it in transit. If you trust them, copy their registry, proxy and TLS lines to ${settings.userFile}.`,
        );
      } else if (await consents.obtainAll(requiredConsents)) allowedCredentials.push(credential);
      else {
        const reasons = requiredConsents.map(({ message }) => message).join('; ');
        addBlockedReason(
          `${reasons}. That needs your consent, and was not sent. ${formatConsentHint(context, requiredConsents)}`,
        );
      }
    }
    return { ...toRequestOptions(allowedCredentials), registry: route.url };
  };
}
