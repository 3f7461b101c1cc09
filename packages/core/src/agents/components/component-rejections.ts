import type { Component } from '../../model/plugin.ts';
import { FILE_ROWS } from './rows.ts';
import { getDisabledRejection } from './server-limits.ts';
import { getCommandLimitRejection } from './write-command.ts';
import { renderComponentFile } from './write-component.ts';

/** Returns, why `component` is omitted, by format name or by the id of an agent in `alsoReadBy`. */
export function getComponentRejections(component: Component): Record<string, string> | undefined {
  if (component.kind === 'mcp') {
    const disabledRejection = getDisabledRejection(component);
    return disabledRejection && { claude: disabledRejection.rejection };
  }
  if (!('body' in component)) return undefined;
  const rejections = FILE_ROWS.filter(({ kind }) => kind === component.kind).flatMap((row) => {
    const result = renderComponentFile(row, component);
    if (typeof result !== 'string') return [[row.format, result.rejection] as const];
    const limitRejection = row.alsoReadBy && getCommandLimitRejection(component);
    return limitRejection
      ? (row.alsoReadBy ?? []).map((agent) => [agent, limitRejection.rejection] as const)
      : [];
  });
  return rejections.length > 0 ? Object.fromEntries(rejections) : undefined;
}
