import type { Diagnostic } from '@skillyard/core/base';
import { formatCount } from '@skillyard/core/base';
import { readCatalog } from '@skillyard/core/install';
import {
  buildPrompt,
  createSubsetReader,
  PROMPT_FORMATS,
  type Prompt,
  type PromptFormat,
  readCatalogSnapshot,
} from '@skillyard/core/runtime';
import type { PromptOutput } from '../api-types.ts';
import { type Command, createUsageError } from '../command.ts';
import { HOST_OPTIONS, type HostOptions, toContextOptions } from '../host-options.ts';
import { printDiagnostics } from '../views/problems.ts';

interface Options extends HostOptions {
  format?: PromptFormat;
  budget?: string;
}

export const command: Command<Options, { prompt: Prompt; diagnostics: Diagnostic[] }> = {
  options: [
    ['--format <format>', 'xml, the default, and proxyai list; kyma adds bodies', PROMPT_FORMATS],
    ['--budget <tokens>', 'omit entire skills to stay within this many tokens'],
    ...HOST_OPTIONS,
  ],
  getContextOptions: toContextOptions,
  examples: ['prompt', 'prompt --format kyma --budget 8000', 'prompt --no-home --folder skills'],
  async run({ context, options }) {
    const { format, budget } = options;
    if (budget !== undefined && !/^\d+$/.test(budget)) {
      throw createUsageError(
        `--budget "${budget}" is not a non-negative integer.`,
        'Try --budget 2000.',
      );
    }
    const catalog = readCatalog(context, options);
    const readSubset = options.only && (await createSubsetReader(() => catalog, options.only));
    const snapshot = await readCatalogSnapshot(readSubset?.() ?? catalog);
    return {
      prompt: buildPrompt(snapshot, { format, budget: budget ? Number(budget) : undefined }),
      diagnostics: snapshot.diagnostics,
    };
  },
  toJson: ({ prompt, diagnostics }): PromptOutput => ({ ...prompt, diagnostics }),
  printResult({ prompt: { text, omitted }, diagnostics }, invocation) {
    const { terminal, options } = invocation;
    if (text) terminal.out(text.slice(0, -1));
    if (omitted.length > 0) {
      const omittedSummary = `${formatCount(omitted.length, 'skill')} to stay within ${options.budget} tokens`;
      terminal.err(`Omitted ${omittedSummary}: ${omitted.join(', ')}`);
    } else if (!text) terminal.err('No skill is enabled here, so the prompt is empty.');
    printDiagnostics(diagnostics, invocation);
  },
};
