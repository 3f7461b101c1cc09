import {
  type Context,
  type Diagnostic,
  formatCount,
  formatDiagnostic,
  type SkillyardError,
  shortenPath,
} from '@skillyard/core/base';
import { style, type Terminal } from '../terminal.ts';
import { toSingleLine } from './text.ts';

const MAX_DETAILS = 50;
const MAX_NOTICES = 10;

const IMPACT_LEVELS = ['loss', 'problem', 'remark'] as const;
const LOSS_CODES = new Set([
  'catalog-overflow',
  'command-keeps-name',
  'description-too-long',
  'duplicate-name',
  'hidden-by-personal',
  'part-left-out',
]);
const NOTICE_CODES = new Set([
  'empty-declaration',
  'external-plugins',
  'header-recovered',
  'missing-name',
  'name-format',
  'name-mismatch',
  'name-too-long',
  'plugin-field-ignored',
]);

export function formatError({ message, details, hint, code }: SkillyardError): string {
  const omittedCount = details.length - MAX_DETAILS;
  return [
    `${style.red(style.bold('error'))}: ${toSingleLine(message)} ${style.dim(`[${code}]`)}`,
    ...details.slice(0, MAX_DETAILS).map((detail) => `  ${toSingleLine(detail)}`),
    ...(omittedCount > 0 ? [`  and ${omittedCount} more`] : []),
    ...(hint ? [`${style.cyan('next')}: ${toSingleLine(hint)}`] : []),
  ].join('\n');
}

export function formatDiagnosticLine(diagnostic: Diagnostic, context: Context): string {
  const { severity, path } = diagnostic;
  const label = (severity === 'error' ? style.red : style.yellow)(severity);
  const text = formatDiagnostic({ ...diagnostic, path: path && shortenPath(path, context) });
  return `${label}: ${toSingleLine(text)}`;
}

/**
 * `loss`: some agent does not load a skill or component. `remark`: a style notice about a working
 * file.
 */
export type ImpactLevel = (typeof IMPACT_LEVELS)[number];

export function getImpactLevel({ severity, code }: Diagnostic): ImpactLevel {
  if (severity === 'error' || LOSS_CODES.has(code)) return 'loss';
  return NOTICE_CODES.has(code) ? 'remark' : 'problem';
}

export function sortByImpact(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return IMPACT_LEVELS.flatMap((level) =>
    diagnostics.filter((diagnostic) => getImpactLevel(diagnostic) === level),
  );
}

type OutputTarget = { terminal: Terminal; context: Context };

export function printAllDiagnostics(
  diagnostics: readonly Diagnostic[],
  { terminal, context }: OutputTarget,
): void {
  const lines = sortByImpact(diagnostics).map((diagnostic) =>
    formatDiagnosticLine(diagnostic, context),
  );
  if (lines.length > 0) terminal.err(lines.join('\n'));
}

/** Omits warnings about an extension's files, which were printed when it was installed. */
export function printDiagnostics(
  allDiagnostics: readonly Diagnostic[],
  output: OutputTarget,
): void {
  const diagnostics = allDiagnostics.filter(
    ({ extension, severity }) => !extension || severity === 'error',
  );
  const notices = diagnostics.filter((diagnostic) => getImpactLevel(diagnostic) === 'remark');
  const omittedNotices = new Set(notices.slice(MAX_NOTICES));
  printAllDiagnostics(
    diagnostics.filter((diagnostic) => !omittedNotices.has(diagnostic)),
    output,
  );
  if (omittedNotices.size > 0)
    output.terminal.err(
      `and ${formatCount(omittedNotices.size, 'more warning')}; --json lists them all.`,
    );
}
