import { escapeUnprintable, type SkillyardError } from '@skillyard/core/base';

export function printData(text: string): void {
  process.stdout.write(`${escapeUnprintable(text)}\n`);
}

export function printNote(text: string): void {
  process.stderr.write(`${escapeUnprintable(text)}\n`);
}

export function printError({ message, code, details, hint }: SkillyardError): void {
  const lines = [`error: ${message} [${code}]`, ...details.map((detail) => `  ${detail}`)];
  printNote([...lines, ...(hint ? [`next: ${hint}`] : [])].join('\n'));
}

/** Prints `value` as JSON if `json` is set, and `text` otherwise. */
export function printResult({ json }: { json?: boolean }, value: unknown, text: string): void {
  if (json) printData(JSON.stringify(value));
  else if (text) printData(text);
}
