import { type ChangeReport, type UpdateOptions, updateExtensions } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, LOCAL_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';

export const command: Command<UpdateOptions, ChangeReport> = {
  options: [['--diff', 'show how the files change'], LOCAL_OPTION, ...CHANGE_OPTIONS, FORCE_OPTION],
  examples: ['update', 'update @acme/kit', 'update --dry-run --diff'],
  run: ({ context, args, options }) => updateExtensions(context, args, options),
  printResult: (report, invocation) => printChangeReport(report, invocation),
};
