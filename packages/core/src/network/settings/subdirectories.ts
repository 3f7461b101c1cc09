import { dirname } from 'node:path';
import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { isInside } from '../../base/files/paths.ts';
import { type LoadedSettings, readRegistrySettings } from './read.ts';
import { normalizeRegistryUrl, resolveRegistryRoute } from './routes.ts';
import { getPackageScope, getRegistryKey, isProjectSetting, type Setting } from './setting.ts';

/**
 * Rejects a package whose registry is configured only in a subdirectory of `projectRoot`. An
 * install from elsewhere in the project would request it from the default registry.
 */
export async function assertRoutesFromRoot(
  context: Context,
  projectRoot: string,
  packageNames: readonly string[],
): Promise<void> {
  if (packageNames.length === 0) return;
  const settings = await readRegistrySettings(context, { projectRoot });
  for (const name of packageNames) assertRouteFromRoot(settings, projectRoot, name);
}

function assertRouteFromRoot(
  settings: LoadedSettings,
  projectRoot: string,
  packageName: string,
): void {
  const isInSubdirectory = (setting: Setting) =>
    isProjectSetting(setting) &&
    dirname(setting.file) !== projectRoot &&
    isInside(projectRoot, setting.file);
  const { url, setting } = resolveRegistryRoute(settings, packageName);
  if (!setting || !isInSubdirectory(setting)) return;
  const rootSettings = settings.all.filter((candidate) => !isInSubdirectory(candidate));
  const rootRoute = resolveRegistryRoute({ ...settings, all: rootSettings }, packageName);
  const isMapped = rootRoute.setting && rootRoute.setting.key !== 'registry';
  if (isMapped || normalizeRegistryUrl(rootRoute.url) === normalizeRegistryUrl(url)) return;
  throw new SkillyardError(
    'registry-conflict',
    `Only ${setting.file} names the registry of ${packageName}, and an install in ${projectRoot} does not read that file.`,
    {
      hint: `Add ${getRegistryKey(getPackageScope(packageName))}=${normalizeRegistryUrl(url)} to the .npmrc there.`,
    },
  );
}
