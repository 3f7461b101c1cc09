import { COMPONENTS_DIRECTORY } from '../../model/component.ts';
import { formatItemId } from '../../model/kind.ts';
import { FILE_ROWS } from './rows.ts';

/**
 * Returns the id of the subagent or command whose translated file is at `path` in an installed
 * copy, if any.
 */
export function parseComponentIdFromPath(path: string): string | undefined {
  if (!path.startsWith(`${COMPONENTS_DIRECTORY}/`)) return undefined;
  const [, format, kind, fileName] = path.split('/');
  const row = FILE_ROWS.find((candidate) => candidate.format === format && candidate.kind === kind);
  return (
    row && fileName && formatItemId({ kind: row.kind, name: fileName.slice(0, -row.suffix.length) })
  );
}
