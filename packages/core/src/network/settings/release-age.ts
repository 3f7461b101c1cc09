import { selectFirstPerKey } from '../../base/collections.ts';
import { createBadNpmrcError } from '../npmrc.ts';
import { listManagerSettings } from './managers.ts';
import type { LoadedSettings } from './read.ts';
import { DAY_MS, getPackageScope, getSettingTool, type Setting } from './setting.ts';

/** A package manager's restriction on new versions. */
export interface ReleaseCutoff {
  /** Versions published after this time are excluded. Infinite if the restriction is disabled. */
  timeMs: number;
  file: string;
  /** The exempt names or patterns, each with an optional version range. */
  exemptPatterns: string[];
}

/** Finds the cutoff of the project's package manager or, if it has none, the strictest of any tool. */
export function findReleaseCutoff(
  { all, manager }: LoadedSettings,
  packageName: string,
): ReleaseCutoff | undefined {
  const keys = ['before', 'min-release-age', `${getPackageScope(packageName)}:min-release-age`];
  const ageSettings = all.filter(({ key }) => keys.includes(key));
  const scopedSettings = ageSettings.filter(({ key }) => key.startsWith('@'));
  const [managerSetting] = [
    ...listManagerSettings(manager, scopedSettings),
    ...listManagerSettings(manager, ageSettings),
  ];
  const candidates = managerSetting
    ? [managerSetting]
    : selectFirstPerKey(ageSettings, getSettingTool);
  const cutoffs = candidates.map((setting) => {
    const excludeSettings = all.filter(({ key }) => key === 'min-release-age-exclude');
    const excludeSetting =
      (managerSetting && listManagerSettings(manager, excludeSettings)[0]) ??
      excludeSettings.find((candidate) => getSettingTool(candidate) === getSettingTool(setting));
    const exemptPatterns =
      excludeSetting?.value.split(/[,\n]/).flatMap((pattern) => pattern.trim() || []) ?? [];
    return { timeMs: parseCutoffTime(setting), file: setting.file, exemptPatterns };
  });
  return cutoffs.sort((a, b) => a.timeMs - b.timeMs)[0];
}

function parseCutoffTime({ key, value, file }: Setting): number {
  if (/^(?:0|null|false)$/.test(value)) return Number.POSITIVE_INFINITY;
  const time = key === 'before' ? Date.parse(value) : Date.now() - Number(value) * DAY_MS;
  if (!Number.isNaN(time)) return time;
  throw key === 'before'
    ? createBadNpmrcError(`"before" in ${file} is not a date.`, 'Write it as 2026-12-31.')
    : createBadNpmrcError(
        `The minimum release age in ${file} is not a number.`,
        'Correct it, or remove it.',
      );
}
