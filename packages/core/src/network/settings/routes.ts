import { selectFirstPerKey } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import { createBadNpmrcError, PUBLIC_REGISTRY } from '../npmrc.ts';
import { listManagerSettings } from './managers.ts';
import type { LoadedSetting, LoadedSettings } from './read.ts';
import {
  getPackageScope,
  getRegistryKey,
  getSettingTool,
  isProjectSetting,
  type Setting,
} from './setting.ts';

/** The registry of a package. */
export interface Route {
  url: string;
  /**
   * The setting that specifies `url`. Undefined for the public default, or a registry passed as an
   * option.
   */
  setting?: Setting;
  /** The user's mapping, if a project's mapping replaces it with a different URL. */
  overriddenSetting?: Setting | undefined;
}

export function isHttpUrl(url: string): boolean {
  return /^https?:/i.test(url) && URL.canParse(url);
}

/** Returns the canonical form of a registry URL, without credentials. */
export function normalizeRegistryUrl(url: string): string {
  if (!isHttpUrl(url)) return url;
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/?$/, '/');
}

/** A project's setting that reads the environment could leak a secret inside a URL. */
export function readsEnvironment(setting: LoadedSetting): boolean {
  return isProjectSetting(setting) && setting.variables.length > 0;
}

export function resolveRegistryRoute(settings: LoadedSettings, packageName: string): Route {
  const mappings = listMappings(settings, packageName);
  const key = mappings[0]?.key;
  if (!key) return { url: PUBLIC_REGISTRY };
  const usableMappings = mappings.filter((setting) => !readsEnvironment(setting));
  const setting =
    listManagerSettings(settings.manager, usableMappings)[0] ??
    findUnanimousSetting(usableMappings, settings);
  if (!setting) {
    // Falling back to another registry would leak the name of a private package.
    const message = `${mappings[0]?.file} sets "${key}" from a variable.`;
    throw new SkillyardError('untrusted-npmrc', message, {
      hint: `A project may not read your environment. Set "${key}" in ${settings.userFile}.`,
    });
  }
  const { value: url, file } = setting;
  if (!isHttpUrl(url) || url.includes('${')) {
    throw createBadNpmrcError(
      `The registry "${url}" in ${file} is not an HTTP(S) URL.`,
      'Give it in full, starting with https://, and set any variable that it names.',
    );
  }
  const userMappings = usableMappings.filter((mapping) => !isProjectSetting(mapping));
  const isUserRegistry = userMappings.some(
    ({ value }) => normalizeRegistryUrl(value) === normalizeRegistryUrl(url),
  );
  const overriddenSetting = isUserRegistry
    ? undefined
    : (listManagerSettings(settings.manager, userMappings)[0] ?? userMappings[0]);
  return { url, setting, overriddenSetting };
}

/** Lists the settings for a package's scope or, if there are none, for the default registry. */
function listMappings({ all, manager }: LoadedSettings, packageName: string): LoadedSetting[] {
  const scope = getPackageScope(packageName);
  const scopedMappings = scope ? all.filter(({ key }) => key === getRegistryKey(scope)) : [];
  if (scopedMappings.length > 0) return scopedMappings;
  const defaults = all.filter(({ key }) => key === 'registry');
  if (!manager || defaults.some(isProjectSetting)) return defaults;
  // A user's default registry for another tool applies only to that tool's projects.
  const managerDefaults = listManagerSettings(manager, defaults);
  return managerDefaults.length > 0
    ? managerDefaults
    : defaults.filter((setting) => getSettingTool(setting) === 'npm');
}

/** If no package manager decides, the highest-priority file of each tool must have the same value. */
function findUnanimousSetting(
  mappings: Setting[],
  { manager }: LoadedSettings,
): Setting | undefined {
  const levels = [
    mappings.filter(isProjectSetting),
    mappings.filter(({ kind }) => kind !== 'user pnpm login'),
    mappings,
  ];
  const level = levels.find((settings) => settings.length > 0) ?? [];
  const [first, ...others] = selectFirstPerKey(level, getSettingTool);
  const conflictingSetting = others.find(
    ({ value }) => normalizeRegistryUrl(value) !== normalizeRegistryUrl(first?.value ?? ''),
  );
  if (!first || !conflictingSetting) return first;
  const managerHint = manager ? '' : `, or name the project's "packageManager" in package.json`;
  throw new SkillyardError('registry-conflict', `Two files disagree on "${first.key}".`, {
    details: [first, conflictingSetting].map(
      ({ file, value }) => `${file} says ${normalizeRegistryUrl(value)}`,
    ),
    hint: `Make them agree${managerHint}.`,
  });
}
