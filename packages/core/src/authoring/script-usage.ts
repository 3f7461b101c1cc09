import { posix } from 'node:path';
import { INTERPRETER_SOURCE, SHELL_SOURCE } from '../kinds/skill/downloads.ts';

/** Matches a word of a command, including quotes and placeholders in a path. */
const COMMAND_WORD = /[^\s`;&|()[\]]+/g;
const INTERPRETER_COMMAND = new RegExp(
  String.raw`(?:^|/)(?:${SHELL_SOURCE}|${INTERPRETER_SOURCE}|uvx?|tsx|source|\.)$`,
);
/** `uv run --with x script.py` has this many words before its script. */
const MAX_WORDS_BEFORE_SCRIPT = 4;

/**
 * Infers from a skill's documents which `scripts` need an execute bit: those invoked directly, and
 * those whose language is never passed to an interpreter. The others are run by an interpreter, or
 * imported as modules.
 */
export function createScriptUsageTracker(scripts: readonly string[]) {
  const names = new Set(scripts.map((path) => posix.basename(path)));
  const getLanguage = (name: string) => posix.extname(name) || name;
  const [interpretedLanguages, executedNames] = [new Set<string>(), new Set<string>()];

  function readCommand(command: string, isFenced: boolean): void {
    const words = (command.match(COMMAND_WORD) ?? []).filter((word) => word !== '$');
    for (const [index, word] of words.entries()) {
      const name = word.slice(word.lastIndexOf('/') + 1).replace(/["',:]|\.$/g, '');
      if (!names.has(name)) continue;
      const precedingWords = words.slice(Math.max(0, index - MAX_WORDS_BEFORE_SCRIPT), index);
      if (precedingWords.some((precedingWord) => INTERPRETER_COMMAND.test(precedingWord)))
        interpretedLanguages.add(getLanguage(name));
      if (index > 0 || !word.includes('/')) continue;
      // Outside a code block, a path without arguments, or a link target, is only a file reference.
      const hasArguments = /^[-<"$]/.test(words[1] ?? '');
      if (isFenced || hasArguments || (word.startsWith('./') && !command.includes(')')))
        executedNames.add(name);
    }
  }

  return {
    scanDocument(text: string): void {
      let isFenced = false;
      for (const line of names.size > 0 ? text.split('\n') : []) {
        if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
        for (const command of line.split(/[`;&|(]/)) readCommand(command, isFenced);
      }
    },
    needsExecBit(path: string): boolean {
      const name = posix.basename(path);
      return executedNames.has(name) || !interpretedLanguages.has(getLanguage(name));
    },
  };
}
