import { join } from 'node:path';
import { getField, getOwnProperty, getStringField } from '../../base/collections.ts';
import { getErrorCode } from '../../base/errors.ts';
import { readText, tryStat } from '../../base/files/disk.ts';
import { readJsonFile } from '../../base/files/json-file.ts';
import type { Setting, SettingSourceKind } from './setting.ts';

/**
 * The sources that each package manager reads, highest priority first. Tests compare this with each
 * tool.
 */
const PRECEDENCE_BY_MANAGER = {
  npm: ['project .npmrc', 'user .npmrc'],
  pnpm: [
    'pnpm environment',
    'project pnpm-workspace.yaml',
    'user config.yaml',
    'project .npmrc',
    'user auth.ini',
    'user .npmrc',
    'user rc',
  ],
  pnpm10: [
    'project pnpm-workspace.yaml',
    'member .npmrc',
    'project .npmrc',
    'user .npmrc',
    'user rc',
  ],
  yarn: ['yarn environment', 'project .yarnrc.yml', 'user .yarnrc.yml'],
  yarn1: [
    'yarn1 environment',
    'member .npmrc',
    'project .npmrc',
    'outer .npmrc',
    'user .npmrc',
    'project .yarnrc',
    'user .yarnrc',
  ],
  bun: [
    'bun environment',
    'project bunfig.toml',
    'user bunfig.toml',
    'project .npmrc',
    'user .npmrc',
  ],
} satisfies Record<string, SettingSourceKind[]>;

export type PackageManager = keyof typeof PRECEDENCE_BY_MANAGER;

const LOCKFILES: Record<string, PackageManager> = {
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

/** Lists the settings that `manager` reads, in priority order. npm's variables override every file. */
export function listManagerSettings<T extends Setting>(
  manager: PackageManager | undefined,
  settings: readonly T[],
): T[] {
  const order: SettingSourceKind[] = [
    'npm environment',
    ...(manager ? PRECEDENCE_BY_MANAGER[manager] : []),
  ];
  return order.flatMap((kind) => settings.filter((setting) => setting.kind === kind));
}

/** Finds the project's package manager: the one in package.json, else that of its only lockfile. */
export function findPackageManager(directories: readonly string[]): PackageManager | undefined {
  for (const directory of directories) {
    const declaredManager = readDeclaredManager(directory);
    if (declaredManager) return declaredManager;
    const lockfiles = Object.entries(LOCKFILES).filter(([name]) => tryStat(join(directory, name)));
    const [manager, ...others] = new Set(lockfiles.map(([, lockfileManager]) => lockfileManager));
    if (others.length > 0) return undefined;
    if (manager) return manager === 'yarn' && hasYarn1Lockfile(directory) ? 'yarn1' : manager;
  }
  return undefined;
}

function hasYarn1Lockfile(directory: string): boolean {
  return /^# yarn lockfile v1\s*$/m.test(readText(join(directory, 'yarn.lock')) ?? '');
}

/** An invalid package.json, as during a merge, is treated as empty. */
function readPackageJson(directory: string): Record<string, unknown> {
  try {
    return readJsonFile(join(directory, 'package.json'));
  } catch (error) {
    if (getErrorCode(error) === 'bad-package') return {};
    throw error;
  }
}

function readDeclaredManager(directory: string): PackageManager | undefined {
  const { packageManager, devEngines } = readPackageJson(directory);
  const [engine] = [getField(devEngines, 'packageManager')].flat();
  const text =
    packageManager ?? `${getStringField(engine, 'name')}@${getStringField(engine, 'version')}`;
  const [, name = '', major] = /^(\w+)\D*(\d+)?/.exec(String(text).trim().toLowerCase()) ?? [];
  if (name === 'yarn' && major === '1') return 'yarn1';
  if (name === 'pnpm' && Number(major) <= 10) return 'pnpm10';
  return getOwnProperty(PRECEDENCE_BY_MANAGER, name) && (name as PackageManager);
}
