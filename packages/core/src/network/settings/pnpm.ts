import { dirname, join, resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { readEnvSettings } from '../npmrc.ts';
import { parseIniSettings, readIni, resolveSettingPath } from './npm.ts';
import {
  createSettingsSection,
  createSyntaxError,
  parseScopeKey,
  readYaml,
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

export function readPnpmSettings({ context, directories }: SettingsLookup): Setting[] {
  const { _auth: auth, ...envValues } = readEnvSettings(context.env, 'pnpm');
  const directory = getConfigDirectory(context);
  const globalConfig = readYaml('user config.yaml', join(directory, 'config.yaml'));
  const authFile = envValues['npmrc-auth-file'] ?? globalConfig?.getString('npmrcAuthFile');
  const workspaces = [...new Set([...directories.all, ...directories.ancestors])].flatMap(
    (directory) =>
      readYaml('project pnpm-workspace.yaml', join(directory, 'pnpm-workspace.yaml')) ?? [],
  );
  const logins = globalConfig ? parseLogins(globalConfig.getSection('_auth')) : [];
  return [
    ...(auth ? parseLogins(parseAuthVariable(auth)) : []),
    ...parseIniSettings('pnpm environment', 'a pnpm_config_ variable', envValues),
    ...workspaces.flatMap(withIncludedSections).flatMap(parseSettings),
    ...(globalConfig ? parseSettings(globalConfig) : []),
    // A login also maps its scope to its registry, but only if no other setting maps that scope.
    ...logins.map(
      (setting): Setting =>
        setting.key.endsWith('registry') ? { ...setting, kind: 'user pnpm login' } : setting,
    ),
    ...readIni('user auth.ini', join(directory, 'auth.ini')),
    ...(authFile ? readIni('user auth.ini', resolveSettingPath(authFile, context)) : []),
    ...readIni('user rc', join(directory, 'rc')),
  ];
}

function getConfigDirectory({ env, home }: Context): string {
  if (env.PNPM_CONFIG_HOME) return env.PNPM_CONFIG_HOME;
  if (env.XDG_CONFIG_HOME) return join(env.XDG_CONFIG_HOME, 'pnpm');
  if (process.platform === 'darwin') return join(home, 'Library', 'Preferences', 'pnpm');
  if (process.platform !== 'win32') return join(home, '.config', 'pnpm');
  return join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'pnpm', 'config');
}

/** `include` delegates some of a workspace's settings to other files, or to a package. */
function withIncludedSections(workspace: SettingsSection): SettingsSection[] {
  const include = workspace.getSection('include');
  const includedSections = include.keys().flatMap((source) => {
    if (!source.startsWith('.')) {
      if (!include.getList(source).some((key) => /^registr(?:y|ies)\b/.test(key))) return [];
      throw include.createError(
        source,
        'takes registries from a package, which Skillyard cannot read',
      );
    }
    const section = readYaml(workspace.kind, resolve(dirname(workspace.file), source));
    if (!section) throw include.createError(source, 'does not exist');
    return section;
  });
  return [workspace, ...includedSections];
}

/** `registries` maps a scope to a URL or, since pnpm 11, a URL to its scopes. */
function parseSettings(file: SettingsSection): Setting[] {
  const registries = file.getSection('registries');
  const routes = registries.keys().flatMap((key) => {
    if (!key.includes('/')) return [[getRouteKey(key, registries), registries.getString(key)]];
    const scopes = registries.getSection(key).getList('scopes');
    return scopes.map((scope) => [getRouteKey(scope, registries), key]);
  });
  return createSettings(file, {
    registry: file.getString('registry'),
    ...Object.fromEntries(routes),
    'min-release-age': toDays(file.getString('minimumReleaseAge'), 'm'),
    'min-release-age-exclude': file.getList('minimumReleaseAgeExclude').join(','),
  });
}

function parseOptionalScope(key: string, section: SettingsSection): string | undefined {
  return /^(?:@|default)$/i.test(key) ? undefined : parseScopeKey(key, section);
}

function getRouteKey(key: string, section: SettingsSection): string {
  return getRegistryKey(parseOptionalScope(key, section));
}

/** `_auth` contains a token for each registry and scope. */
function parseLogins(auth: SettingsSection): Setting[] {
  return auth.keys().flatMap((registry) => {
    const scopes = auth.getSection(registry);
    return scopes.keys().flatMap((key) => {
      const scope = parseOptionalScope(key, scopes);
      return createSettings(auth, {
        [getRegistryKey(scope)]: registry,
        [getCredentialKey(registry, scope, '_authToken')]: scopes
          .getSection(key)
          .getString('authToken'),
      });
    });
  });
}

function parseAuthVariable(text: string): SettingsSection {
  const file = 'pnpm_config__auth';
  try {
    return createSettingsSection({ kind: 'pnpm environment', file }, JSON.parse(text));
  } catch {
    throw createSyntaxError(file, 'JSON');
  }
}
