/** A problem to report that does not stop the command: the other skills still load. */
export interface Diagnostic {
  code: string;
  severity: 'error' | 'warning';
  message: string;
  path?: string;
  line?: number;
  /** The extension whose files have the problem, which only its author can fix. */
  extension?: string;
}

export function createWarning(
  code: string,
  message: string,
  path?: string,
  line?: number,
): Diagnostic {
  return { code, severity: 'warning', message, path, line };
}

export function createErrorDiagnostic(
  code: string,
  message: string,
  path?: string,
  line?: number,
): Diagnostic {
  return { code, severity: 'error', message, path, line };
}

/** Formats as `path:line: message`, which editors and terminals turn into a link. */
export function formatDiagnostic({ path, line, message }: Diagnostic): string {
  return path ? `${path}${line ? `:${line}` : ''}: ${message}` : message;
}
