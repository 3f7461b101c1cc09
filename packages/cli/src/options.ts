import type { OptionSpec } from './command.ts';

export const GLOBAL_OPTION: OptionSpec = [
  '-g, --global',
  'work on your global skills, not on the project',
];
export const OFFLINE_OPTION: OptionSpec = ['--offline', 'make no request; use the plugin cache'];
export const DRY_RUN_OPTION: OptionSpec = [
  '--dry-run',
  'show what would change, and change nothing',
];
export const FORCE_OPTION: OptionSpec = [
  '--force',
  'replace installed files that you edited, keeping a backup',
];

export const WRITE_OPTIONS: readonly OptionSpec[] = [
  GLOBAL_OPTION,
  DRY_RUN_OPTION,
  ['-y, --yes', 'accept without prompting; never discards an edit'],
];

/** Options of every command that changes the installed skills. */
export const CHANGE_OPTIONS: readonly OptionSpec[] = [
  ...WRITE_OPTIONS,
  ['--verbose', 'show a large change in full instead of a summary'],
];

export const LOCAL_OPTION: OptionSpec = [
  '--local',
  'work on your personal extensions for this project; not tracked by git',
];
