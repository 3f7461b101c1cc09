import {
  type ChangeReport,
  type InstallOptions,
  installExtensions,
} from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, OFFLINE_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';

export const command: Command<InstallOptions, ChangeReport> = {
  options: [
    ['--frozen', 'fail where the lockfile does not match the manifest'],
    ['--watch', 'reinstall whenever a directory source or the manifest changes'],
    OFFLINE_OPTION,
    ...CHANGE_OPTIONS,
    FORCE_OPTION,
  ],
  examples: ['install', 'install --frozen', 'install --offline'],
  run: ({ context, options }) => installExtensions(context, options),
  printResult: (report, invocation) => printChangeReport(report, invocation),
  async runAfterOutput(invocation) {
    if ('watch' in invocation.options)
      await (await import('../watch-install.ts')).watchAndInstall(invocation);
  },
};
