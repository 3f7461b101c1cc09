import type { Context } from '../base/context.ts';
import { readText } from '../base/files/disk.ts';
import { createBadNpmrcError, expandHomePrefix, PUBLIC_REGISTRY } from './npmrc.ts';
import {
  createExposureMatcher,
  getSecretHost,
  isSecret,
  listRegistryUrls,
  REGISTRY_KEY,
} from './secrets.ts';
import {
  type LoadedSettings,
  type ReadSettingsOptions,
  readRegistrySettings,
} from './settings/read.ts';
import { readsEnvironment } from './settings/routes.ts';
import { collectFirstValues, getSettingTool, isProjectSetting } from './settings/setting.ts';

const CONNECTION_KEY = /^(?:proxy|https-proxy|noproxy|ca|cafile|strict-ssl)$/;
const PREFERENCE_KEY = /^(?:tag|access|otp|provenance(?:-file)?|fetch-timeout)$/;

/** The supported settings. Those that vary by package are in `settings`. */
export interface NpmConfig {
  settings: LoadedSettings;
  /** The registries in the user's settings. */
  userRegistries: URL[];
  /** The hosts of `userRegistries`, and those for which the user has a credential. */
  userHosts: ReadonlySet<string>;
  proxy: string | undefined;
  noProxy: string | undefined;
  ca: string | undefined;
  strictSsl: boolean;
  tag: string | undefined;
  access: string | undefined;
  otp: string | undefined;
  provenance: string | undefined;
  timeoutMs: number | undefined;
  /** Whether the user's credentials could be intercepted in transit to `url`. */
  isExposed(url: URL): boolean;
  /** The reasons why credentials are not sent, to explain an authentication failure. */
  blockedReasons: string[];
}

/** A project's files come from a clone, so they must not determine who receives the user's secrets. */
export async function readNpmConfig(
  context: Context,
  options: ReadSettingsOptions,
): Promise<NpmConfig> {
  const settings = await readRegistrySettings(context, options);
  const userSettings = settings.all.filter((setting) => !isProjectSetting(setting));
  const effectiveSettings = settings.all.filter((setting) => !readsEnvironment(setting));
  const blockedReasons = settings.all
    .filter(readsEnvironment)
    .filter(({ key }) =>
      [REGISTRY_KEY, CONNECTION_KEY, PREFERENCE_KEY].some((pattern) => pattern.test(key)),
    )
    .map(
      ({ file, key }) =>
        `${file} sets "${key}" from a variable, which a project may not do. If you trust it, set that in ${settings.userFile}.`,
    );

  const hasUserDefault = userSettings.some(({ key }) => key === 'registry');
  const userRegistries = [
    ...listRegistryUrls(userSettings),
    ...(hasUserDefault ? [] : [new URL(PUBLIC_REGISTRY)]),
  ];
  const userSecrets = userSettings.filter(({ key, hostSource }) => isSecret(key) && !hostSource);
  const secrets = settings.all.filter(
    (setting) =>
      isSecret(setting.key) &&
      (!isProjectSetting(setting) || setting.variables.length > 0 || setting.hostSource),
  );
  const getNpmValues = (source: typeof userSettings) =>
    collectFirstValues(
      source.filter((setting) => getSettingTool(setting) === 'npm' && setting.value !== ''),
    );
  const values = getNpmValues(effectiveSettings);
  const proxy = values['https-proxy'] ?? values.proxy;
  return {
    settings,
    userRegistries,
    userHosts: new Set([
      ...userRegistries.map(({ host }) => host),
      ...userSecrets.map(({ key }) => getSecretHost(key)),
    ]),
    proxy: proxy && !/^(?:false|null)$/i.test(proxy) ? proxy : undefined,
    noProxy: values.noproxy,
    ca: values.cafile
      ? readCaFile(values.cafile, context.home)
      : values.ca?.replaceAll('\\n', '\n'),
    strictSsl: values['strict-ssl']?.toLowerCase() !== 'false',
    tag: values.tag,
    access: values.access,
    otp: values.otp,
    provenance: values['provenance-file'] ?? values.provenance,
    timeoutMs: Number(values['fetch-timeout']) > 0 ? Number(values['fetch-timeout']) : undefined,
    isExposed: createExposureMatcher(
      secrets.map(({ key }) => key),
      {
        registries: [...userRegistries, new URL(PUBLIC_REGISTRY)],
        values: getNpmValues(userSettings),
      },
      { registries: listRegistryUrls(effectiveSettings), values },
    ),
    blockedReasons,
  };
}

function readCaFile(rawPath: string, home: string): string {
  const path = expandHomePrefix(rawPath, home);
  const text = readText(path);
  if (text !== undefined) return text;
  throw createBadNpmrcError(
    `The "cafile" of .npmrc, ${path}, does not exist.`,
    'Correct that path, or remove the setting.',
  );
}
