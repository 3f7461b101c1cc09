import type { PackReport } from '@skillyard/core/authoring';
import { packToFile } from '@skillyard/core/authoring';
import { shortenPath } from '@skillyard/core/base';
import type { Command } from '../command.ts';
import { printPackageContents } from '../views/package-contents.ts';

interface Options {
  out?: string;
  dryRun?: boolean;
}

export const command: Command<Options, PackReport> = {
  options: [
    ['--out <directory>', 'the output directory (default: the working directory)'],
    ['--dry-run', 'show the contents, and write nothing'],
  ],
  examples: ['pack', 'pack packages/kit --out release'],
  run: ({ args: [directory], options, context }) => packToFile(context, directory, options),
  printResult(summary, { terminal, context, options }) {
    printPackageContents(summary, terminal);
    const path = shortenPath(summary.path, context);
    if (options.dryRun) terminal.err(`Would write ${path}.`);
    else terminal.out(path);
  },
};
