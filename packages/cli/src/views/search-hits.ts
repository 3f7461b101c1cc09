import type { SearchHit, SearchResult } from '@skillyard/core/authoring';
import type { Invocation } from '../command.ts';
import { style } from '../terminal.ts';
import { printDiagnostics } from './problems.ts';
import { toSingleLine } from './text.ts';

type Options = { registry?: string };

export function formatInstallCommand({ extension, registry }: SearchHit, options: Options): string {
  // A scoped registry in .npmrc takes precedence over the `registry` setting.
  const scope = /^@[^/]+/.exec(extension.name)?.[0];
  const setting = scope ? `${scope}:registry` : 'registry';
  const prefix = options.registry ? `env npm_config_${setting}=${registry} ` : '';
  return `${prefix}skillyard add ${extension.name}`;
}

export function printSearchHits(
  { total, results, diagnostics }: SearchResult,
  invocation: Invocation<Options>,
): void {
  const { terminal, options, args } = invocation;
  const width = 2 * (terminal.columns ?? 100) - 4;
  const entries = results.map((hit) => {
    const origin = toSingleLine(`${hit.extension.name}@${hit.extension.version}`, width);
    return [
      hit.name
        ? `${style.bold(toSingleLine(hit.name, width))}  ${style.dim(origin)}`
        : style.bold(origin),
      ...(hit.description ? [toSingleLine(hit.description, width)] : []),
      style.cyan(formatInstallCommand(hit, options)),
    ].join('\n  ');
  });
  if (entries.length > 0) terminal.out(entries.join('\n\n'));
  else terminal.err(`Nothing matches "${toSingleLine(args.join(' '))}". Try fewer or other words.`);
  if (entries.length > 0 && total > entries.length) {
    terminal.err(`\nThese are ${entries.length} of ${total}. Add words, or raise --limit.`);
  }
  if (results.some(({ name }) => name === null)) {
    terminal.err('\nA plain npm registry searches packages, and not every package holds skills.');
  }
  printDiagnostics(diagnostics, invocation);
}
