import { type ChangeOptions, type ChangeReport, removeExtensions } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, LOCAL_OPTION, OFFLINE_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';

export const command: Command<ChangeOptions, ChangeReport> = {
  options: [LOCAL_OPTION, ...CHANGE_OPTIONS, FORCE_OPTION, OFFLINE_OPTION],
  examples: ['remove @acme/kit', "remove deploy 'py-*'", 'remove -g @acme/kit'],
  run: ({ context, args, options }) =>
    removeExtensions(
      context,
      args.flatMap((names) => names.split(',')),
      options,
    ),
  printResult: (report, invocation) => printChangeReport(report, invocation),
};
