import { getOwnProperty } from '@skillyard/core/base';
import { Option, Command as Parser } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import type { Command, OptionSpec } from './command.ts';
import { listCommandOptions } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import type { Terminal } from './terminal.ts';

const NPM_ALIASES = { i: 'install', ls: 'list', rm: 'remove', uninstall: 'remove', up: 'update' };

export const COMMAND_LIST = Object.entries(COMMANDS).flatMap(([heading, group]) =>
  Object.entries(group).map(([name, commandSummary]) => ({ name, heading, ...commandSummary })),
);

function findCommand(name: string | undefined) {
  return COMMAND_LIST.find((commandSummary) => commandSummary.name === name);
}

export interface ParsedCommandLine {
  command: Command;
  args: string[];
  options: object;
}

/** Parses `rawArgv`. For help, the version and usage errors, commander prints and then throws. */
export async function parseCommandLine(rawArgv: string[], terminal: Terminal) {
  const argv = normalizeArgv(rawArgv);
  let commandLine: ParsedCommandLine | undefined;
  const program = new Parser('skillyard')
    .description('Install agent skills, pin them for a team, and resolve name conflicts.')
    .version(packageJson.version, '-v, --version')
    .exitOverride()
    .showHelpAfterError('next: Add --help to see the usage.')
    .configureOutput({
      writeOut: (text) => terminal.out(text.trimEnd()),
      writeErr: (text) => terminal.err(text.trimEnd()),
    });
  const [firstWord, secondWord] = argv.filter((word) => !word.startsWith('-'));
  const invokedCommand = findCommand(firstWord === 'help' ? secondWord : firstWord);
  // Only the help and the suggestions for a mistyped name need every command.
  const commandSummaries = invokedCommand && firstWord !== 'help' ? [invokedCommand] : COMMAND_LIST;
  for (const { name, heading, usage, summary, load } of commandSummaries) {
    const parser = program
      .command(`${name} ${usage}`.trim())
      .description(summary)
      .helpGroup(`${heading}:`);
    const command = name === invokedCommand?.name ? (await load()).command : undefined;
    for (const spec of listCommandOptions(command)) parser.addOption(toOption(spec));
    if (!command) continue;
    const examples = command.examples.map((example) => `  skillyard ${example}`);
    parser.addHelpText('after', `\nExamples:\n${examples.join('\n')}`).action(() => {
      commandLine = { command, args: parser.args, options: parser.opts() };
    });
  }
  program.parse(argv.length > 0 ? argv : ['--help'], { from: 'user' });
  return commandLine;
}

/** Moves the command name before any leading flags, and expands npm's command aliases. */
function normalizeArgv(argv: readonly string[]): string[] {
  const commandIndex = argv.findIndex((word) => !word.startsWith('-'));
  const [name, ...rest] = argv.slice(commandIndex);
  if (
    commandIndex < 0 ||
    name === undefined ||
    argv.slice(0, commandIndex).some((flag) => /^(?:-v|--version)$/.test(flag))
  )
    return [...argv];
  const command = getOwnProperty(NPM_ALIASES, name) ?? name;
  const isAdding = command === 'install' && rest.some((word) => !word.startsWith('-'));
  return [isAdding ? 'add' : command, ...argv.slice(0, commandIndex), ...rest];
}

function toOption([flags, description, choices]: OptionSpec): Option {
  const option = new Option(flags.replace('...>', '>'), description);
  if (choices) return option.choices(choices);
  if (!flags.endsWith('...>')) return option;
  return option.argParser((value, previousValues: string[] = []) => [
    ...previousValues,
    ...value.split(',').map((item) => item.trim()),
  ]);
}
