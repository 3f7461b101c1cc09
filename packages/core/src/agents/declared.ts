// Agents that a manifest or a host application declares as data.

import { isJsonEqual } from '../base/collections.ts';
import type { ComponentRow } from '../model/component-row.ts';
import { KIND_KEYWORDS, TEXT_KIND_KEYWORDS } from '../model/kind.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import { FILE_FORMATS } from './components/file-formats.ts';
import { SERVER_FORMATS } from './components/server-formats.ts';
import { getRequestedStates, listAgents } from './directories.ts';

export function listFormatNames(kind: ComponentRow['kind']): string[] {
  return Object.keys(kind === 'mcp' ? SERVER_FORMATS : FILE_FORMATS[kind]);
}

/** Lists the rows that `manifest` declares. A later entry overrides an agent's target of the same kind. */
export function listDeclaredRows(manifest: Manifest): ComponentRow[] {
  const rows = new Map<string, ComponentRow>();
  for (const entry of manifest.agents ?? []) {
    if (typeof entry === 'string') continue;
    for (const kind of [...Object.keys(TEXT_KIND_KEYWORDS), 'mcp'] as ComponentRow['kind'][]) {
      const target = entry[KIND_KEYWORDS[kind]];
      if (!target) continue;
      const project = 'file' in target ? target.file : target.directory;
      const { format, global = project } = target;
      rows.set(`${kind}:${entry.id}`, {
        agent: entry.id,
        kind,
        format,
        project,
        global,
        isDeclared: true,
      });
    }
  }
  return [...rows.values()].map((row) => ({
    ...row,
    isFormer: !getRequestedStates(manifest).get(row.agent),
    ...(listAgents(manifest).some(({ id, copies }) => id === row.agent && copies === true) && {
      requiresCopy: true,
    }),
  }));
}

/** Lists the rows of `manifest`, then those that only an earlier value of its `agents` has. */
export function listScannedRows(
  manifest: Manifest,
  earlierValues: ReadonlyArray<Manifest['agents']>,
): ComponentRow[] {
  const rows = listDeclaredRows(manifest);
  const formerRows = earlierValues
    .flatMap((agents) =>
      listDeclaredRows({ agents: agents?.filter((entry) => typeof entry !== 'string') }),
    )
    .filter(
      (row) =>
        listFormatNames(row.kind).includes(row.format) &&
        !rows.some((other) => isJsonEqual(row, other)),
    );
  return [...rows, ...formerRows.map((row) => ({ ...row, isFormer: true }))];
}
