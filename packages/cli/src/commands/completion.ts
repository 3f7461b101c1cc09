import { type Command, createUsageError } from '../command.ts';
import { COMPLETION_SCRIPTS, suggestCompletions } from '../completion.ts';

export const command: Command<{ words?: boolean }, string[]> = {
  options: [['--words', 'print completions for the arguments; the scripts call this']],
  examples: [
    'completion bash >> ~/.bashrc',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/skillyard.fish',
  ],
  async run(invocation) {
    const { args, options } = invocation;
    if (options.words) return suggestCompletions(invocation);
    const script = COMPLETION_SCRIPTS.get(args[0] ?? '');
    if (script && args.length === 1) return [script.trimEnd()];
    throw createUsageError(
      'Name one shell.',
      `Choose from: ${[...COMPLETION_SCRIPTS.keys()].join(', ')}`,
    );
  },
  printResult(lines, { terminal }) {
    if (lines.length > 0) terminal.out(lines.join('\n'));
  },
};
