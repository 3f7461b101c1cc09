/** A message for a command's summary, with the properties by which a view ranks it. */
export interface Note {
  message: string;
  /** Whether `message` has the command that allows blocked programs. */
  isConsentHint?: boolean;
  /** The conflicting name that its current extension retains. */
  retainedName?: string;
}

/** A report's `notes` are strings in the released API, so their properties are stored per array. */
const notesByList = new WeakMap<readonly string[], Map<string, Note>>();

/** Appends a note to a report's `messages`, unless it is a duplicate. */
export function appendNote(messages: string[], input: Note | string): void {
  const note = typeof input === 'string' ? { message: input } : input;
  notesByList.getOrInsert(messages, new Map()).set(note.message, note);
  if (!messages.includes(note.message)) messages.push(note.message);
}

export function listNotes(messages: readonly string[]): Note[] {
  return messages.map((message) => notesByList.get(messages)?.get(message) ?? { message });
}
