import type { ComponentExplanation } from '@skillyard/core/commands';
import { type Explanation, explainItem } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { formatComponentExplanation } from '../views/components.ts';
import { printDiagnostics } from '../views/problems.ts';
import { formatExplanation } from '../views/skills.ts';

export const command: Command<{ global?: boolean }, Explanation | ComponentExplanation> = {
  options: [GLOBAL_OPTION],
  examples: ['why code-review', 'why subagent:reviewer', 'why code-review --json'],
  run: ({ context, args: [name = ''], options }) => explainItem(context, name, options),
  printResult(explanation, invocation) {
    const { terminal, context } = invocation;
    terminal.out(
      'kind' in explanation
        ? formatComponentExplanation(explanation, context)
        : formatExplanation(explanation, context),
    );
    printDiagnostics(explanation.diagnostics, invocation);
  },
};
