import type { InitOptions, Scaffold } from '@skillyard/core/authoring';
import { init } from '@skillyard/core/authoring';
import type { Command } from '../command.ts';
import { printScaffold } from '../views/scaffold.ts';

export const command: Command<InitOptions, Scaffold> = {
  options: [
    ['--skill', 'create one skill, in this extension or project'],
    ['--name <name>', "the package's name (default: the directory's)"],
    ['--description <text>', 'what the skill does, and when to use it'],
    ['-g, --global', 'create a personal skill, in ~/.agents/skills'],
    ['--dry-run', 'show what would be created'],
    ['-y, --yes', 'accepted for scripts; init never prompts'],
  ],
  examples: ['init @acme/kit', 'init . --name @acme/kit', 'init --skill deploy'],
  run: async ({ args: [directory = '.'], options, context }) => init(context, directory, options),
  printResult: printScaffold,
};
