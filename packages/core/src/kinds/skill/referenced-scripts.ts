import { posix } from 'node:path';
import { INTERPRETER_SOURCE, SHELL_SOURCE } from './downloads.ts';

const SHELL_WORD = /[^\s"'`;&|<>()=]+/g;
/** Matches a command such as `cat notes.md`, whose output goes only into the prompt. */
const PRINT_ONLY_COMMAND = /^(?:cat|head|tail) [^;&|<>`(\n]*$/;
/** Matches a command such as `bash -e setup.txt`, and captures the file. */
const INTERPRETER_ARGUMENT = new RegExp(
  String.raw`\b(?<![./-])(?:${SHELL_SOURCE}|${INTERPRETER_SOURCE})(?: -\w{1,20}){0,4} (?:< ?)?["']?(${SHELL_WORD.source})`,
  'g',
);

/**
 * Returns a predicate for the files that a skill runs regardless of their extension: those that
 * `commands` reference, and those that `instructions` pass to an interpreter.
 */
export function createReferencedScriptMatcher(
  commands: readonly string[],
  instructions: string,
): (path: string) => boolean {
  const words = [
    ...commands.flatMap((command) =>
      PRINT_ONLY_COMMAND.test(command) ? [] : (command.match(SHELL_WORD) ?? []),
    ),
    ...[...instructions.matchAll(INTERPRETER_ARGUMENT)].map(([, file = '']) => file),
  ];
  const names = new Set(words.map((word) => posix.basename(word)));
  return (path) => names.has(posix.basename(path));
}
