import { createContext, type Env, getErrorCode, toSkillyardError } from '@skillyard/core/base';
import { toErrorOutput } from '@skillyard/core/commands';
import { createConsentOptions } from './consent.ts';
import { COMMAND_LIST, parseCommandLine } from './program.ts';
import { openTerminal, type StandardStreams, type Terminal } from './terminal.ts';
import { formatError } from './views/problems.ts';

export const FAILURE_EXIT_CODE = 1;
const USAGE_EXIT_CODE = 2;

/** Runs one command line in the working directory, and returns its exit code. It never throws. */
export function runCommandLine(
  argv: string[],
  env: Env,
  streams: StandardStreams,
): Promise<number> {
  const terminal = openTerminal(env, streams);
  return runCommand(argv, env, terminal).catch((error) => reportError(error, argv, env, terminal));
}

async function runCommand(argv: string[], env: Env, terminal: Terminal): Promise<number> {
  const commandLine = await parseCommandLine(argv, terminal);
  if (!commandLine) return USAGE_EXIT_CODE;
  const { command, args, options } = commandLine;
  const isJson = 'json' in options;
  const isInteractive = terminal.isInteractive && !isJson;
  /** Every mutating command passes this callback to core with its other options. */
  async function approve(changes: string[], getDiff: () => Promise<string>): Promise<boolean> {
    if ('yes' in options || !isInteractive) return 'yes' in options;
    return (await import('./approval-prompts.ts')).promptForApproval(terminal, changes, getDiff);
  }
  async function confirm(question: string): Promise<boolean> {
    if ('yes' in options || !isInteractive) return 'yes' in options;
    return (await import('./prompts.ts')).promptForConfirmation(question);
  }
  const commandTerminal = { ...terminal, isInteractive };
  const context = createContext({
    env,
    ...createConsentOptions(commandTerminal),
    ...command.getContextOptions?.(options),
  });
  const invocation = {
    args,
    options: { ...options, approve, confirm },
    context,
    terminal: commandTerminal,
    commands: COMMAND_LIST,
  };
  const result = await command.run(invocation);
  const jsonOutput = isJson && command.toJson ? command.toJson(result, invocation) : result;
  if (!isJson) command.printResult(result, invocation);
  else if (jsonOutput !== undefined) terminal.json(jsonOutput);
  await command.runAfterOutput?.(invocation);
  return command.hasFailed?.(result, invocation) ? FAILURE_EXIT_CODE : 0;
}

function reportError(thrown: unknown, argv: string[], env: Env, terminal: Terminal): number {
  if (getErrorCode(thrown)?.startsWith('commander.')) {
    return (thrown as { exitCode: number }).exitCode === 0 ? 0 : USAGE_EXIT_CODE;
  }
  const error = toSkillyardError(thrown);
  if (argv.includes('--json')) terminal.json(toErrorOutput(error));
  terminal.err(formatError(error));
  if (env.SKILLYARD_DEBUG && thrown instanceof Error) {
    terminal.err(thrown.stack?.slice(thrown.stack.indexOf('\n    at ') + 1) ?? '');
  }
  return error.code === 'usage' ? USAGE_EXIT_CODE : FAILURE_EXIT_CODE;
}
