import { type ChangeOptions, type ChangeReport, setSkillsEnabled } from '@skillyard/core/commands';
import type { Command } from './command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION } from './options.ts';
import { printChangeReport } from './views/change.ts';
import { toSingleLine } from './views/text.ts';

/** Creates `enable` or `disable`, which differ only in the state that they set. */
export function createEnabledStateCommand(
  name: 'enable' | 'disable',
): Command<ChangeOptions, ChangeReport> {
  const verb = name === 'enable' ? 'Enabled' : 'Disabled';
  return {
    options: [...CHANGE_OPTIONS, FORCE_OPTION],
    examples: [`${name} deploy`, `${name} 'py-*' @acme/kit`, `${name} -g deploy review`],
    run: ({ context, args, options }) =>
      setSkillsEnabled(
        context,
        args.flatMap((names) => names.split(',')),
        name === 'enable',
        options,
      ),
    printResult: (report, invocation) =>
      printChangeReport(report, invocation, {
        doneMessage: `${verb}: ${toSingleLine(invocation.args.join(', '))}`,
      }),
  };
}
