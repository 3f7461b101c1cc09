// The build loads this module lazily: the library's regular expressions are slow to compile, and
// most output is ASCII.
import measureString from 'fast-string-truncated-width';

export function measureWidth(text: string): number {
  return measureString(text).width;
}

export function truncateToWidth(text: string, width: number): string {
  if (!measureString(text, { limit: width }).truncated) return text;
  // The library's `ellipsis` option exceeds the limit by one column after some characters.
  return `${text.slice(0, measureString(text, { limit: width - 1 }).index)}…`;
}
