import { SkillyardError } from '@skillyard/core/base';
import type { ImportItem, ImportOptions, ImportReport } from '@skillyard/core/commands';
import { importSkills } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { CHANGE_OPTIONS } from '../options.ts';
import { printChangeReport } from '../views/change.ts';
import { formatImportPlan } from '../views/import-plan.ts';

export const command: Command<ImportOptions & { yes?: boolean }, ImportReport> = {
  options: [
    ['--update', 'also replace unedited copies whose source has a newer version'],
    ...CHANGE_OPTIONS,
  ],
  examples: ['import --dry-run', 'import', 'import -g'],
  async run({ context, options, terminal }) {
    async function review(plan: readonly ImportItem[]): Promise<void> {
      if (!options.json) terminal[options.dryRun ? 'out' : 'err'](formatImportPlan(plan));
      if (options.yes || options.dryRun) return;
      const hasAction = (expectedAction: string) =>
        plan.some(({ action }) => action === expectedAction);
      // A matching copy is replaced with identical content; a newer version requires confirmation.
      if (!hasAction('update') && !(hasAction('import') && terminal.isInteractive)) return;
      if (
        terminal.isInteractive &&
        (await (await import('../prompts.ts')).promptForConfirmation('Continue?'))
      )
        return;
      throw new SkillyardError('not-confirmed', 'The plan was not confirmed, so nothing changed.', {
        hint: 'Add --yes to apply it.',
      });
    }
    return importSkills(context, { ...options, review });
  },
  printResult(report, invocation) {
    if (report.plan.length === 0) return;
    const isDone = report.extensions.length > 0 && !report.dryRun;
    const done = isDone
      ? 'Stop using the other tools for these skills. `skillyard undo` restores their copies.'
      : undefined;
    printChangeReport(report, invocation, { doneMessage: done });
  },
  hasFailed: ({ plan }) => plan.some(({ action }) => action === 'fail'),
};
