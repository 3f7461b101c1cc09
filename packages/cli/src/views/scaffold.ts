import { join, sep } from 'node:path';
import type { Scaffold } from '@skillyard/core/authoring';
import { shortenPath } from '@skillyard/core/base';
import type { Invocation } from '../command.ts';
import { style } from '../terminal.ts';

export function printScaffold(scaffold: Scaffold, { terminal, context }: Invocation<object>): void {
  const { kind, name, folder, files, dryRun } = scaffold;
  const paths = files.map((file) => shortenPath(join(folder, file), context));
  terminal.out(`${dryRun ? 'Would create' : 'Created'} the ${kind} ${style.bold(name)}`);
  terminal.out(paths.map((path) => `  ${style.green('+')} ${path}`).join('\n'));
  if (dryRun) return;
  const skillFile = paths.find((path) => path.endsWith('SKILL.md'));
  const firstStep = skillFile ? `Write ${skillFile}` : 'Run `skillyard lint`';
  const locationSuffix = folder === context.cwd ? '' : ` in ${shortenPath(folder, context)}`;
  const isForAgents = folder.includes(`${sep}.agents${sep}`);
  const skillCommand = isForAgents
    ? '`skillyard install` to show it to every agent'
    : '`skillyard lint`';
  const nextCommand = kind === 'skill' ? skillCommand : `\`skillyard publish\`${locationSuffix}`;
  terminal.err(`${style.cyan('next')}: ${firstStep}, then run ${nextCommand}.`);
}
