import { join } from 'node:path';
import {
  type ChangeOptions,
  type ChangeReport,
  installBundledTarball,
} from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, GLOBAL_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';

export const command: Command<ChangeOptions, ChangeReport> = {
  options: [...CHANGE_OPTIONS.filter((option) => option !== GLOBAL_OPTION), FORCE_OPTION],
  examples: ['install-skill'],
  // The build writes skill.tgz to the directory of the bundle.
  run: ({ context, options }) =>
    installBundledTarball(context, join(__dirname, 'skill.tgz'), options),
  printResult: (report, invocation) => printChangeReport(report, invocation),
};
