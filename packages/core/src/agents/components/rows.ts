import type { ComponentRow } from '../../model/component-row.ts';
import type { TextComponent } from '../../model/plugin.ts';
import type { ServerRow } from '../../model/server-settings.ts';
import type { FileTarget } from '../adapter.ts';
import { AGENTS } from '../table.ts';
import { FILE_FORMATS, type FileFormat } from './file-formats.ts';
import { buildServerEntry, SERVER_FORMATS, type ServerFormatName } from './server-formats.ts';

/** A directory from which one agent reads one file per component. */
export interface FileRow
  extends ComponentRow<TextComponent['kind']>,
    FileFormat,
    Pick<FileTarget<'command'>, 'alsoReadBy' | 'isShadowedBySkills'> {}

type AnyRow = ComponentRow<ComponentRow['kind'], string | readonly string[]>;

const BUILT_IN_ROWS = AGENTS.flatMap(({ id, targets = {} }) =>
  Object.entries(targets).map(([kind, target]) => ({ ...target, agent: id, kind }) as AnyRow),
);

/** Lists the built-in rows, then `declaredRows`. A declared row overrides its agent's built-in row. */
export function listRows(declaredRows: readonly ComponentRow[] = []): AnyRow[] {
  const isOverridden = ({ agent, kind }: AnyRow) =>
    declaredRows.some((row) => !row.isFormer && row.agent === agent && row.kind === kind);
  return [
    ...BUILT_IN_ROWS.map((row) => ({ ...row, isFormer: isOverridden(row) })),
    ...declaredRows,
  ];
}

export function listFileRows(declaredRows?: readonly ComponentRow[]): FileRow[] {
  return Object.entries<Record<string, FileFormat>>(FILE_FORMATS).flatMap(([kind, formats]) =>
    listRows(declaredRows)
      .filter((row) => row.kind === kind)
      .map((row) => ({ ...row, ...formats[row.format] }) as FileRow),
  );
}

export function listServerRows(declaredRows?: readonly ComponentRow[]): ServerRow[] {
  return listRows(declaredRows).flatMap((target): ServerRow | [] => {
    if (target.kind !== 'mcp') return [];
    const row = {
      ...target,
      ...SERVER_FORMATS[target.format as ServerFormatName],
      project: [target.project].flat(),
      global: [target.global].flat(),
    };
    return { ...row, kind: 'mcp', buildEntry: buildServerEntry.bind(undefined, row) };
  });
}

export const FILE_ROWS = listFileRows();
