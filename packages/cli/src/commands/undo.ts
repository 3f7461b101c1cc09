import { type ChangeOptions, type ChangeReport, undoLastChange } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';

export const command: Command<ChangeOptions, ChangeReport> = {
  options: [...CHANGE_OPTIONS, FORCE_OPTION],
  examples: ['undo', 'undo --dry-run'],
  run: ({ context, options }) => undoLastChange(context, options),
  printResult: (report, invocation) =>
    printChangeReport(report, invocation, {
      doneMessage: 'Reverted the last change. Another undo reapplies it.',
    }),
};
