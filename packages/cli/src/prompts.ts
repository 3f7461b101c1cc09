import { escapeUnprintable, SkillyardError } from '@skillyard/core/base';

/** Prompts are written to stderr; stdout is reserved for data. */
export const promptOutput = process.stderr;
// A pseudo-terminal may report a size of 0, which would wrap a prompt after every character and
// hide its options.
for (const stream of [process.stdout, promptOutput]) {
  if (stream.columns === 0) stream.columns = 80;
  if (stream.rows === 0) stream.rows = 24;
}

export async function unwrapPromptResult<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const response = await prompt;
  if (typeof response !== 'symbol') return response as Exclude<T, symbol>;
  throw createCancelledError();
}

export function createCancelledError(): SkillyardError {
  return new SkillyardError('cancelled', 'Cancelled.', {
    hint: 'Run the command again when you are ready.',
  });
}

export async function promptForConfirmation(message: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  return unwrapPromptResult(
    confirm({ message: escapeUnprintable(message), initialValue: false, output: promptOutput }),
  );
}

export async function promptForSelection<T>(
  message: string,
  choices: ReadonlyArray<readonly [label: string, value: T]>,
) {
  const { select } = await import('@clack/prompts');
  const options = choices.map(([label], value) => ({ label: escapeUnprintable(label), value }));
  return choices[
    await unwrapPromptResult(
      select({ message: escapeUnprintable(message), options, output: promptOutput }),
    )
  ]?.[1];
}

export async function promptForText(message: string, initialValue: string): Promise<string> {
  const { text } = await import('@clack/prompts');
  return unwrapPromptResult(
    text({
      message: escapeUnprintable(message),
      initialValue: escapeUnprintable(initialValue),
      output: promptOutput,
    }),
  );
}

export async function promptForSecret(message: string): Promise<string> {
  const { password } = await import('@clack/prompts');
  return unwrapPromptResult(password({ message, output: promptOutput }));
}
