import { dirname, join, resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { resolveRealPath } from '../../base/files/disk.ts';
import { isInside } from '../../base/files/paths.ts';
import {
  expandHomePrefix,
  expandVariables,
  type NpmrcValues,
  readEnvSettings,
  readNpmrc,
} from '../npmrc.ts';
import {
  createSettings,
  type Setting,
  type SettingSourceKind,
  type SettingsLookup,
  toDays,
} from './setting.ts';

/** npm does not read these from a member or outer file, so an `access=public` there must not apply. */
const PUBLISHING_KEY = /^(?:tag|access|otp)$/;

export function getUserNpmrcPath(context: Context): string {
  return resolveSettingPath(readEnvSettings(context.env).userconfig ?? '~/.npmrc', context);
}

export function resolveSettingPath(rawPath: string, { cwd, home, env }: Context): string {
  return resolve(cwd, expandHomePrefix(expandVariables(rawPath, env), home));
}

/**
 * Reads npm's settings. Only the user's settings may locate further files, with `userconfig`,
 * `prefix` or `globalconfig`, because those files are trusted.
 */
export function readNpmSettings({ context, directories }: SettingsLookup): Setting[] {
  const envValues = readEnvSettings(context.env);
  const userFile = getUserNpmrcPath(context);
  const { prefix = getDefaultPrefix(context), globalconfig = join(prefix, 'etc', 'npmrc') } = {
    ...readNpmrc(userFile),
    ...envValues,
  } as Partial<NpmrcValues>;
  const projectSettings = directories.all.flatMap((directory) => {
    const file = join(directory, '.npmrc');
    if (resolveRealPath(file) === resolveRealPath(userFile)) return [];
    if (directory === directories.root) return readIni('project .npmrc', file);
    const kind = isInside(directories.root ?? '', directory) ? 'member .npmrc' : 'outer .npmrc';
    return readIni(kind, file).filter(({ key }) => !PUBLISHING_KEY.test(key));
  });
  return [
    ...parseIniSettings('npm environment', 'an npm_config_ variable', envValues),
    ...projectSettings,
    ...readIni('user .npmrc', userFile),
    ...readIni('user .npmrc', resolveSettingPath(globalconfig, context)),
  ];
}

function getDefaultPrefix({ env }: Context): string {
  const bin = dirname(process.execPath);
  return env.PREFIX || (process.platform === 'win32' ? bin : join(env.DESTDIR ?? '', dirname(bin)));
}

export function readIni(kind: SettingSourceKind, file: string): Setting[] {
  return parseIniSettings(kind, file, readNpmrc(file));
}

/**
 * Within one file `before` overrides a release age, so it comes first. pnpm 10 stores its release
 * age here.
 */
export function parseIniSettings(
  kind: SettingSourceKind,
  file: string,
  values: NpmrcValues,
): Setting[] {
  const { before, 'minimum-release-age': minutes, ...rest } = values;
  const origin = { kind, file };
  return [
    ...createSettings(origin, { before, ...rest }),
    ...createSettings(origin, {
      'min-release-age': toDays(minutes, 'm'),
      'min-release-age-exclude': values['minimum-release-age-exclude'],
    }),
  ];
}
