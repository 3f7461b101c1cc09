import { type DiffOptions, type DiffReport, diffProject } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { OFFLINE_OPTION } from '../options.ts';
import { formatDiffAsMarkdown } from '../views/diff-markdown.ts';
import { formatDiffAsText } from '../views/diff-text.ts';

export const command: Command<DiffOptions & { format?: string }, DiffReport> = {
  options: [
    ['--format <format>', 'output format; markdown is for pull requests', ['text', 'markdown']],
    OFFLINE_OPTION,
  ],
  examples: ['diff', 'diff origin/main --format markdown'],
  run: ({ context, args, options }) => diffProject(context, args[0], options),
  printResult: (report, { terminal, options }) =>
    terminal.out(
      options.format === 'markdown' ? formatDiffAsMarkdown(report) : formatDiffAsText(report),
    ),
};
