import { findOutdatedExtensions, type OutdatedReport } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { style } from '../terminal.ts';
import { printDiagnostics } from '../views/problems.ts';
import { formatStyledTable, toSingleLine } from '../views/text.ts';

export const command: Command<{ global?: boolean }, OutdatedReport> = {
  options: [GLOBAL_OPTION],
  examples: ['outdated', 'outdated --json'],
  run: ({ context, options }) => findOutdatedExtensions(context, options),
  printResult({ outdated, notes, diagnostics }, invocation) {
    const { terminal } = invocation;
    const rows = outdated.map(({ name, spec, current, wanted, latest, isUpdatable, ...rest }) => [
      rest.package ? `${name} in ${toSingleLine(rest.package)}` : name,
      current,
      isUpdatable && wanted === current ? `${wanted} (changed)` : wanted,
      toSingleLine(latest),
      style.dim(toSingleLine(spec)),
    ]);
    if (rows.length === 0) terminal.err('Every extension is up to date.');
    else
      terminal.out(
        formatStyledTable([
          ['Extension', 'Current', 'Wanted', 'Latest', 'Range'].map(style.bold),
          ...rows,
        ]),
      );
    for (const note of notes) terminal.err(`${style.cyan('note')}: ${toSingleLine(note)}`);
    printDiagnostics(diagnostics, invocation);
  },
};
