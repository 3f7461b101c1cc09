import { join } from 'node:path';
import { unescape as decodeUrlComponent } from 'node:querystring';
import type { Env } from '../../base/context.ts';
import { expandVariables, PUBLIC_REGISTRY } from '../npmrc.ts';
import {
  createSettingsSection,
  parseScopeKey,
  readToml,
  type SettingsSection,
} from './sections.ts';
import {
  createSettings,
  getCredentialKey,
  getRegistryKey,
  type Setting,
  type SettingsLookup,
  toDays,
} from './setting.ts';

interface Registry {
  url?: string | undefined;
  token?: string | undefined;
  username?: string | undefined;
  password?: string | undefined;
}

export async function readBunSettings({
  context,
  directories,
}: SettingsLookup): Promise<Setting[]> {
  const { env, home } = context;
  const registry = { url: env.BUN_CONFIG_REGISTRY, token: env.BUN_CONFIG_TOKEN };
  const envOrigin = { kind: 'bun environment', file: 'a BUN_CONFIG_ variable' } as const;
  const files = await Promise.all([
    createSettingsSection(envOrigin, { install: { registry } }),
    ...directories.all.map((directory) =>
      readToml('project bunfig.toml', join(directory, 'bunfig.toml')),
    ),
    ...[...new Set([env.XDG_CONFIG_HOME || home, home])].map((directory) =>
      readToml('user bunfig.toml', join(directory, '.bunfig.toml')),
    ),
  ]);
  return files.flatMap((file) =>
    file ? parseInstallSettings(file.getSection('install'), env) : [],
  );
}

function parseInstallSettings(install: SettingsSection, env: Env): Setting[] {
  const defaultRegistry = parseRegistry(install, 'registry');
  function toRegistrySettings({ url, token, username, password }: Registry, scope?: string) {
    // A credential without a URL applies to the default registry of the same file.
    const registry = expandVariables(url ?? defaultRegistry.url ?? PUBLIC_REGISTRY, env);
    return createSettings(install, {
      [getRegistryKey(scope)]: url,
      [getCredentialKey(registry, scope, '_authToken')]: token ?? (username ? undefined : password),
      [getCredentialKey(registry, scope, '_auth')]:
        username && password && `${username}:${password}`,
    });
  }
  const scopes = install.getSection('scopes');
  return [
    ...toRegistrySettings(defaultRegistry),
    ...scopes
      .keys()
      .flatMap((key) => toRegistrySettings(parseRegistry(scopes, key), parseScopeKey(key, scopes))),
    ...createSettings(install, {
      'min-release-age': toDays(install.getString('minimumReleaseAge'), 's'),
      'min-release-age-exclude': install.getList('minimumReleaseAgeExcludes').join(','),
    }),
  ];
}

/** A registry is a table, or a URL that may contain a username and a password. */
function parseRegistry(parent: SettingsSection, key: string): Registry {
  if (parent.hasSection(key)) {
    const table = parent.getSection(key);
    const [url, token, username, password] = ['url', 'token', 'username', 'password'].map((name) =>
      withVariableBraces(table.getString(name)),
    );
    return { url, token, username, password };
  }
  const text = withVariableBraces(parent.getString(key));
  if (!text || !URL.canParse(text) || !new URL(text).password) return { url: text };
  const { origin, pathname, username, password } = new URL(text);
  return {
    url: origin + pathname,
    username: withVariableBraces(decodeUrlComponent(username)),
    password: withVariableBraces(decodeUrlComponent(password)),
  };
}

/** Bun expands a variable if the entire value is `$NAME`. */
function withVariableBraces(value: string | undefined): string | undefined {
  return value?.replace(/^\$(\w+)$/, (_, name) => `\${${name}}`);
}
