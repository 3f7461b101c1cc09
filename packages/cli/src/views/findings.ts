import type { AuthoredComponent, LintFinding, LintReport } from '@skillyard/core/authoring';
import { formatCount } from '@skillyard/core/base';
import { style, type Terminal } from '../terminal.ts';
import { abbreviateList, toSingleLine } from './text.ts';

const MAX_MESSAGE_LENGTH = 400;

export function formatFinding({ path, line, severity, message, code, fix }: LintFinding): string {
  const label = (severity === 'error' ? style.red : style.yellow)(severity);
  const location = style.bold(`${toSingleLine(path)}:${line}`);
  return `${location}: ${label}: ${toSingleLine(message, MAX_MESSAGE_LENGTH)} ${style.dim(`[${code}]`)}
  ${style.cyan('fix')}: ${toSingleLine(fix, MAX_MESSAGE_LENGTH)}`;
}

/** Formats each executable component with its untruncated commands, and one line per other kind. */
export function formatAuthoredComponents(components: readonly AuthoredComponent[]): string[] {
  const nonExecutableComponents = components.filter(({ runs }) => runs.length === 0);
  const kinds = [...new Set(nonExecutableComponents.map(({ kind }) => kind))];
  const listNames = (kind: string) =>
    nonExecutableComponents.filter((component) => component.kind === kind).map(({ name }) => name);
  return [
    ...kinds.map((kind) => `${style.cyan(kind)} ${abbreviateList(listNames(kind))}`),
    ...components
      .filter(({ runs }) => runs.length > 0)
      .flatMap(({ kind, name, runs }) => [
        `${style.cyan(kind)} ${name}`,
        ...runs.map((commandLine) => `  ${commandLine.replaceAll('\n', '\\n')}`),
      ]),
  ];
}

export function printLintReport(report: LintReport, terminal: Terminal, isDryRun = false): void {
  const { skills, parts, diagnostics, fixed } = report;
  if (parts.length > 0) terminal.err(formatAuthoredComponents(parts).join('\n'));
  for (const { path, line, code } of fixed) {
    terminal.out(
      `${toSingleLine(path)}:${line}: ${style.green(isDryRun ? 'would fix' : 'fixed')} ${code}`,
    );
  }
  if (diagnostics.length > 0) terminal.out(diagnostics.map(formatFinding).join('\n'));
  const errorCount = diagnostics.filter(({ severity }) => severity === 'error').length;
  const fixableCount = diagnostics.filter((finding) => finding.fixable).length;
  const summary =
    diagnostics.length === 0
      ? 'no problems'
      : `${formatCount(errorCount, 'error')}, ${formatCount(diagnostics.length - errorCount, 'warning')}`;
  const fixHint = fixableCount > 0 ? ` --fix corrects ${fixableCount} of them.` : '';
  const componentSuffix = parts.length > 0 ? ` and ${formatCount(parts.length, 'component')}` : '';
  terminal.err(`Checked ${formatCount(skills, 'skill')}${componentSuffix}: ${summary}.${fixHint}`);
}
