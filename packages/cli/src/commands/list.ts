import { type ListOptions, listSkills, type SkillList } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { formatComponentTable } from '../views/components.ts';
import { printAllDiagnostics, printDiagnostics } from '../views/problems.ts';
import { formatSkillDetails, formatSkillTable, formatTotals } from '../views/skill-table.ts';
import { toSingleLine } from '../views/text.ts';

export const command: Command<ListOptions, SkillList> = {
  options: [
    ['-l, --long', "show each skill's details, and diagnostics for extensions' files"],
    GLOBAL_OPTION,
  ],
  examples: ['list', 'list review', 'list @acme/kit --long', 'list --json'],
  run: ({ context, args, options }) => listSkills(context, { ...options, words: args }),
  printResult({ skills, parts, diagnostics }, invocation) {
    const { terminal, options, args } = invocation;
    const { columns } = terminal;
    const formatSkills = options.long ? formatSkillDetails : formatSkillTable;
    const sections = [
      ...(skills.length > 0 ? [formatSkills(skills, columns), formatTotals(skills, columns)] : []),
      ...(parts.length > 0 ? [formatComponentTable(parts, options.long, columns)] : []),
    ];
    if (sections.length > 0) terminal.out(sections.join('\n\n'));
    else if (args.length > 0)
      terminal.err(`Nothing here matches "${toSingleLine(args.join(' '))}".`);
    else terminal.err('No skills here. Add some with: skillyard add <package>');
    (options.long ? printAllDiagnostics : printDiagnostics)(diagnostics, invocation);
  },
};
