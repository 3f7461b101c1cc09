const BACKSLASH_NOTE =
  'Where a backslash follows a dollar sign, an at sign, an exclamation mark or a brace above, it may be there only to keep the text from being expanded. Read such text without it.';
const FULLWIDTH_AT = '\uff20';
const MENTION_NOTE = `Above, ${FULLWIDTH_AT} stands for the ASCII at sign. No file is attached: read any that the text refers to.`;

/**
 * For an agent that expands some sigils and has no escape syntax. `escapeText` inserts a backslash
 * after each match of `sigilPattern`. It replaces each `@` that `mentionPattern` matches, because on Windows a
 * backslash there would start an absolute path. `notes` returns the explanations of both for the
 * model.
 */
export function createTextEscaper(sigilPattern: RegExp | undefined, mentionPattern?: RegExp) {
  const usedNotes = new Set<string>();
  function replaceWithNote(
    text: string,
    pattern: RegExp | undefined,
    replacement: string,
    note: string,
  ) {
    const result = pattern ? text.replace(pattern, replacement) : text;
    if (result !== text) usedNotes.add(note);
    return result;
  }
  return {
    escapeText(text: string): string {
      const escapedText = replaceWithNote(text, sigilPattern, '$&\\', BACKSLASH_NOTE);
      return replaceWithNote(escapedText, mentionPattern, FULLWIDTH_AT, MENTION_NOTE);
    },
    getNotes: (): string[] => [...usedNotes],
  };
}

/** Appends each of `notes` to `text` as a paragraph. */
export const appendNotes = (text: string, notes: readonly string[]): string =>
  notes.length > 0 ? `${[text.trimEnd(), ...notes].join('\n\n')}\n` : text;
