import type { SkillyardError } from '../../base/errors.ts';

/** The JSON of a failure, from the CLI's `--json` and from the HTTP API. */
export interface ErrorOutput {
  error: { code: string; message: string; hint: string | undefined; details: readonly string[] };
}

export function toErrorOutput({ code, message, hint, details }: SkillyardError): ErrorOutput {
  return { error: { code, message, hint, details } };
}
