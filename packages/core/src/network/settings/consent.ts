import { join } from 'node:path';
import type { ConsentRequest, Context } from '../../base/context.ts';
import { createFileStore } from '../../base/file-store.ts';
import { createTemporaryHomePath, tryWrite } from '../../base/staging.ts';
import type { LoadedSetting } from './read.ts';
import { normalizeRegistryUrl, type Route, readsEnvironment } from './routes.ts';

/** An id contains text from a project and is pasted into a shell, so special characters are escaped. */
function createConsentId(subject: string, url: string): string {
  const percentEncode = (text: string) => Buffer.from(text).toString('hex').replace(/../g, '%$&');
  return `${subject.replace(/[^\w@:.~-]+/g, percentEncode)}=${url.replace(/[^\w:/.~%[\]-]+/g, percentEncode)}`;
}

/** Lists the consents required before a project's registry mapping replaces the user's. */
export function listMappingConsents({ url, setting, overriddenSetting }: Route): ConsentRequest[] {
  if (!setting || !overriddenSetting) return [];
  const scope = /^@[^:]+/.exec(setting.key)?.[0];
  const [projectUrl, userUrl] = [
    normalizeRegistryUrl(url),
    normalizeRegistryUrl(overriddenSetting.value),
  ];
  return [
    {
      id: createConsentId(scope ?? 'default-registry', projectUrl),
      message: `${setting.file} points ${scope ?? 'the default registry'} at ${projectUrl}, but ${overriddenSetting.file} says ${userUrl}`,
      question: `Use ${projectUrl} wherever a project asks for that?`,
    },
  ];
}

/**
 * Lists the consents required before a user's secret is sent to a registry that a project
 * specifies.
 */
export function listCredentialConsents(
  credential: LoadedSetting,
  registry: string,
): ConsentRequest[] {
  const { file, variables, hostSource } = credential;
  const { origin } = new URL(registry);
  const question = `Send it to ${origin}, now and from now on?`;
  if (hostSource && !readsEnvironment(credential)) {
    const message = `${hostSource.file} names ${origin}, which would get the credential in ${file}`;
    return [
      {
        id: createConsentId(`yarn-login:${hostSource.scope ?? 'default'}`, origin),
        message,
        question,
      },
    ];
  }
  return variables.map((name) => ({
    id: createConsentId(name, origin),
    message: `${file} signs in to ${origin} with your variable ${name}`,
    question,
  }));
}

function listEnvTrustedIds({ env }: Context): string[] {
  return env.SKILLYARD_TRUST?.split(/\s+/).filter(Boolean) ?? [];
}

/**
 * Formats the instructions for granting `requests`, preserving the ids already in
 * `SKILLYARD_TRUST`.
 */
export function formatConsentHint(context: Context, requests: readonly ConsentRequest[]): string {
  const ids = new Set([...listEnvTrustedIds(context), ...requests.map(({ id }) => id)]);
  return `If you trust it, answer yes on a terminal, or in CI run: export SKILLYARD_TRUST='${[...ids].join(' ')}'`;
}

/** Resolves each consent once: from the environment, from stored consents, or by prompting. */
export function openConsentStore(context: Context) {
  const store = createFileStore(join(context.skillyardHome, 'trust'), () =>
    createTemporaryHomePath(context),
  );
  const responses = new Map<string, Promise<boolean>>();
  let lastResponse: Promise<unknown> = Promise.resolve();

  const hasConsent = ({ id }: ConsentRequest) =>
    listEnvTrustedIds(context).includes(id) || store.get(id) === id;

  async function promptForConsent(request: ConsentRequest): Promise<boolean> {
    if (!(await context.askConsent?.(request))) return false;
    tryWrite(() => store.set(request.id, request.id));
    return true;
  }

  function obtainConsent(request: ConsentRequest): Promise<boolean> {
    // Packages are fetched concurrently, so prompts are serialized.
    const response = responses.getOrInsertComputed(request.id, () =>
      hasConsent(request)
        ? Promise.resolve(true)
        : lastResponse.then(() => promptForConsent(request)),
    );
    lastResponse = Promise.all([lastResponse, response]);
    lastResponse.catch(() => {});
    return response;
  }

  return {
    hasConsent,
    /** Whether the user grants all `requests`. Stops prompting after the first denial. */
    async obtainAll(requests: readonly ConsentRequest[]): Promise<boolean> {
      for (const request of requests) if (!(await obtainConsent(request))) return false;
      return true;
    },
  };
}
