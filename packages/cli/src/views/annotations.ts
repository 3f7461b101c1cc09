import {
  type Context,
  type Diagnostic,
  resolveRealPath,
  toPortablePath,
} from '@skillyard/core/base';
import { findGitRoot } from '@skillyard/core/load';

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/**
 * Formats a diagnostic as a GitHub Actions workflow command, which annotates its line in a pull
 * request.
 */
export function formatAnnotation(
  { severity, code, message, path, line }: Diagnostic,
  { cwd, env }: Context,
): string {
  const root = findGitRoot(cwd) ?? resolveRealPath(env.GITHUB_WORKSPACE ?? cwd);
  const properties = Object.entries({
    file: path && toPortablePath(root, path),
    line,
    title: `skillyard ${code}`,
  })
    .filter(([, value]) => value)
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  return `::${severity} ${properties.join(',')}::${escapeData(message)}`;
}
