import { join } from 'node:path';
import { expandVariables, listReferencedVariables, PUBLIC_REGISTRY } from '../npmrc.ts';
import {
  createSettingsSection,
  parseScopeKey,
  readYaml,
  type SettingsSection,
} from './sections.ts';
import {
  createSettings,
  getCredentialKey,
  getCredentialUrlPrefix,
  getRegistryKey,
  isProjectSetting,
  type Setting,
  type SettingsLookup,
  SIGNED_IN_REGISTRY,
  toDays,
} from './setting.ts';

/** Yarn 2 and later merge their files key by key, the nearest first. */
export function readYarnSettings(lookup: SettingsLookup): Setting[] {
  const { context, isPublishing } = lookup;
  const files = readYarnFiles(lookup);
  const blocks = files.flatMap((file) => {
    const scopes = file.getSection('npmScopes');
    return scopes
      .keys()
      .map((key) => [parseScopeKey(key, scopes), scopes.getSection(key)] as const);
  });
  const scopes = [...new Set(blocks.map(([scope]) => scope))];
  const listScopeBlocks = (scope: string) =>
    blocks.flatMap(([blockScope, block]) => (blockScope === scope ? block : []));

  function listRoutes(scope: string | undefined): Setting[] {
    const scopeSections = scope ? listScopeBlocks(scope) : files;
    const readRoutes = (sections: SettingsSection[], key: string) =>
      sections.flatMap((section) =>
        createSettings(section, { [getRegistryKey(scope)]: section.getString(key) }),
      );
    const publishRoutes = isPublishing
      ? readRoutes([...scopeSections, ...files], 'npmPublishRegistry')
      : [];
    return publishRoutes.length > 0
      ? publishRoutes
      : readRoutes(scopeSections, 'npmRegistryServer');
  }

  /** Keys a credential without a host by the registry that Yarn would send it to. */
  function bindCredentials(
    sections: SettingsSection[],
    scope: string | undefined,
    route: Setting | undefined,
  ) {
    const registry = route ? expandVariables(route.value, context.env) : PUBLIC_REGISTRY;
    const isUserRegistry = listRoutes(scope).some(
      (routeSetting) =>
        !isProjectSetting(routeSetting) &&
        getCredentialUrlPrefix(expandVariables(routeSetting.value, context.env)) ===
          getCredentialUrlPrefix(registry),
    );
    return sections.flatMap((section) => {
      const credentials = parseCredentials(section, registry, scope);
      if (!route || !isProjectSetting(route) || route.file === section.file || isUserRegistry) {
        return credentials;
      }
      return credentials.map((credential) => ({
        ...credential,
        hostSource: { file: route.file, scope },
      }));
    });
  }

  const registrySettings = files.flatMap((file) => {
    const registries = file.getSection('npmRegistries');
    return registries
      .keys()
      .flatMap((url) => [
        ...createSettings(file, { [SIGNED_IN_REGISTRY]: url }),
        ...parseCredentials(registries.getSection(url), url),
      ]);
  });
  const credentials = [undefined, ...scopes].flatMap((scope) => {
    const route = listRoutes(scope).find(
      (routeSetting) =>
        !isProjectSetting(routeSetting) ||
        listReferencedVariables(routeSetting.value, context.env).length === 0,
    );
    const scopeCredentials = scope ? bindCredentials(listScopeBlocks(scope), scope, route) : [];
    const urlPrefix = getCredentialUrlPrefix(
      route ? expandVariables(route.value, context.env) : PUBLIC_REGISTRY,
    );
    // A top-level credential applies to every scope and registry that has no credential.
    const isCovered =
      scopeCredentials.length > 0 ||
      registrySettings.some(({ key }) => key.startsWith(`${urlPrefix}:`));
    return isCovered ? scopeCredentials : bindCredentials(files, scope, route);
  });
  const readMinimumAge = (section: SettingsSection) =>
    toDays(section.getString('npmMinimalAgeGate'), 'm');
  return [
    ...[undefined, ...scopes].flatMap(listRoutes),
    ...registrySettings,
    ...credentials,
    ...blocks.flatMap(([scope, section]) =>
      createSettings(section, { [`${scope}:min-release-age`]: readMinimumAge(section) }),
    ),
    ...files.flatMap((file) =>
      createSettings(file, {
        'min-release-age': readMinimumAge(file),
        'min-release-age-exclude': file.getList('npmPreapprovedPackages').join(','),
      }),
    ),
  ];
}

function readYarnFiles({ context: { env, home }, directories }: SettingsLookup): SettingsSection[] {
  const name = env.YARN_RC_FILENAME || '.yarnrc.yml';
  const variables = {
    npmRegistryServer: env.YARN_NPM_REGISTRY_SERVER,
    npmPublishRegistry: env.YARN_NPM_PUBLISH_REGISTRY,
    npmAuthToken: env.YARN_NPM_AUTH_TOKEN,
    npmAuthIdent: env.YARN_NPM_AUTH_IDENT,
    npmMinimalAgeGate: env.YARN_NPM_MINIMAL_AGE_GATE,
  };
  return [
    createSettingsSection({ kind: 'yarn environment', file: 'a YARN_NPM_ variable' }, variables),
    ...directories.ancestors.map((directory) =>
      readYaml('project .yarnrc.yml', join(directory, name)),
    ),
    readYaml('user .yarnrc.yml', join(home, name)),
  ].filter((file) => file !== undefined);
}

function parseCredentials(section: SettingsSection, registry: string, scope?: string): Setting[] {
  return createSettings(section, {
    [getCredentialKey(registry, scope, '_authToken')]: section.getString('npmAuthToken'),
    [getCredentialKey(registry, scope, '_auth')]: section.getString('npmAuthIdent'),
  });
}
