import type { Context } from '../../base/context.ts';
import type { NpmrcValues } from '../npmrc.ts';
import type { ProjectDirectories } from './directories.ts';

/** Each kind of settings source, with the tool whose format it uses. */
const TOOL_BY_KIND = {
  'npm environment': 'npm',
  'project .npmrc': 'npm',
  'member .npmrc': 'npm',
  'outer .npmrc': 'npm',
  'user .npmrc': 'npm',
  'pnpm environment': 'pnpm',
  'project pnpm-workspace.yaml': 'pnpm',
  'user config.yaml': 'pnpm',
  'user auth.ini': 'pnpm',
  'user rc': 'pnpm',
  'user pnpm login': 'pnpm',
  'yarn environment': 'yarn',
  'project .yarnrc.yml': 'yarn',
  'user .yarnrc.yml': 'yarn',
  'yarn1 environment': 'yarn1',
  'project .yarnrc': 'yarn1',
  'user .yarnrc': 'yarn1',
  'bun environment': 'bun',
  'project bunfig.toml': 'bun',
  'user bunfig.toml': 'bun',
} as const;

export type SettingSourceKind = keyof typeof TOOL_BY_KIND;

export interface SettingOrigin {
  kind: SettingSourceKind;
  /** A path, or the name of a variable, for messages. */
  file: string;
}

/** A setting of any tool, with an `.npmrc`-style key and unexpanded variables. */
export interface Setting extends SettingOrigin {
  key: string;
  value: string;
  /** For a credential without a host, the other project file that determined its host. */
  hostSource?: { file: string; scope: string | undefined };
}

/** The input of each tool's settings reader. */
export interface SettingsLookup {
  context: Context;
  directories: ProjectDirectories;
  isPublishing: boolean;
}

/** The key for a URL that has a credential and no scope. It records whether the URL uses HTTPS. */
export const SIGNED_IN_REGISTRY = 'signed-in registry';

export function getSettingTool({ kind }: SettingOrigin) {
  return TOOL_BY_KIND[kind];
}

/** Whether the setting is from a project file, which may come from a clone. */
export function isProjectSetting({ kind }: SettingOrigin): boolean {
  return /^(?:project|member|outer) /.test(kind);
}

export function createSettings(
  { kind, file }: SettingOrigin,
  values: Partial<NpmrcValues>,
): Setting[] {
  return Object.entries(values).flatMap(([key, value]) =>
    value ? { kind, file, key, value } : [],
  );
}

export function getPackageScope(packageName: string): string | undefined {
  return /^@[^/]+/.exec(packageName)?.[0];
}

export function getRegistryKey(scope: string | undefined): string {
  return scope ? `${scope}:registry` : 'registry';
}

/**
 * Returns the key of a registry's credential. With `scope`, it applies only to that scope, as in
 * pnpm.
 */
export function getCredentialKey(
  registry: string,
  scope: string | undefined,
  name: string,
): string {
  return `${getCredentialUrlPrefix(registry)}:${scope ? `${scope}:` : ''}${name}`;
}

/** Returns `//host/path/`, the prefix of credential keys. */
export function getCredentialUrlPrefix(registry: string): string {
  const url = registry.startsWith('//') ? `https:${registry}` : registry;
  if (!URL.canParse(url)) return '//invalid/';
  const { host, pathname } = new URL(url);
  return `//${host}${pathname.replace(/\/?$/, '/')}`;
}

/** The first value of each key. */
export function collectFirstValues(settings: readonly Setting[]): NpmrcValues {
  return Object.fromEntries(settings.map(({ key, value }) => [key, value]).reverse());
}

export const DAY_MS = 86_400_000;
const MS_PER_UNIT = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** Converts a duration to days, npm's unit. An invalid value is preserved, and rejected when used. */
export function toDays(
  text: string | undefined,
  unit: keyof typeof MS_PER_UNIT,
): string | undefined {
  const [, amount, suffix = unit] = /^(\d*\.?\d+)\s*(ms|[smhdw])?$/.exec(text ?? '') ?? [];
  if (amount === undefined) return text && `${text} (${unit})`;
  return String((Number(amount) * MS_PER_UNIT[suffix as typeof unit]) / DAY_MS);
}
