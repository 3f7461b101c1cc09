import { html as honoHtml, raw } from 'hono/html';

/** Escaped markup that is safe to send. `String()` returns its text. */
export interface Html {
  isEscaped: true;
}

/** A template value. `false`, `null` and `undefined` render as nothing. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/**
 * Escapes every value that is not `Html`. Attribute values must be quoted. Hono returns a promise
 * only if a value is a promise, which this narrower type excludes.
 */
export const html = honoHtml as (strings: TemplateStringsArray, ...values: Content[]) => Html;

/** Marks `markup` as safe without escaping it. Use only for the output of Skillyard's renderers. */
export function toTrustedHtml(markup: string): Html {
  return raw(markup);
}
