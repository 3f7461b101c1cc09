import type { Context } from '../../base/context.ts';
import { expandVariables, listReferencedVariables } from '../npmrc.ts';
import { readBunSettings } from './bun.ts';
import { findProjectDirectories } from './directories.ts';
import { findPackageManager, type PackageManager } from './managers.ts';
import { getUserNpmrcPath, readNpmSettings } from './npm.ts';
import { readPnpmSettings } from './pnpm.ts';
import { isProjectSetting, type Setting } from './setting.ts';
import { readYarnSettings } from './yarn.ts';
import { readYarn1Settings } from './yarn1.ts';

export interface ReadSettingsOptions {
  /**
   * The directory of the manifest, or of the package to publish. If undefined, only user settings
   * apply.
   */
  projectRoot?: string | undefined;
  isPublishing?: boolean | undefined;
}

export interface LoadedSetting extends Setting {
  /** The variables that the setting references. They are expanded in `value`. */
  variables: string[];
}

export interface LoadedSettings {
  /** Each tool's settings are in that tool's priority order. */
  all: LoadedSetting[];
  manager: PackageManager | undefined;
  /** The user's `.npmrc`, for hints. */
  userFile: string;
}

/**
 * Reads every tool's files, whichever tool the project uses, since any may configure a private
 * registry.
 */
export async function readRegistrySettings(
  context: Context,
  { projectRoot, isPublishing = false }: ReadSettingsOptions,
): Promise<LoadedSettings> {
  const { env } = context;
  const lookup = {
    context,
    directories: findProjectDirectories(context, projectRoot),
    isPublishing,
  };
  const settings = [
    ...readNpmSettings(lookup),
    ...readPnpmSettings(lookup),
    ...readYarnSettings(lookup),
    ...readYarn1Settings(lookup),
    ...(await readBunSettings(lookup)),
  ].map((setting) => ({
    ...setting,
    key: isProjectSetting(setting) ? setting.key : expandVariables(setting.key, env),
    value: expandVariables(setting.value, env),
    variables: listReferencedVariables(setting.value, env),
  }));
  return {
    all: settings,
    manager: findPackageManager(lookup.directories.all),
    userFile: getUserNpmrcPath(context),
  };
}
