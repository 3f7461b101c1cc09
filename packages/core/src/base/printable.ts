const UNPRINTABLE_PATTERN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Escapes control and text-direction characters, so that a terminal shows them as text. */
export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE_PATTERN, escapeCharacter);
}
