import type { PackSummary } from '@skillyard/core/authoring';
import { formatCount, formatSize } from '@skillyard/core/base';
import { style, type Terminal } from '../terminal.ts';
import { formatAuthoredComponents, formatFinding } from './findings.ts';
import { abbreviateList, formatStyledTable } from './text.ts';

export function printPackageContents(summary: PackSummary, terminal: Terminal): void {
  const { name, version, skills, parts, files, size, skippedScripts, diagnostics } = summary;
  const names = skills.length > 0 ? ` (${abbreviateList(skills.map((skill) => skill.name))})` : '';
  const rows = files.map((file) => [
    `  ${formatSize(file.size)}`,
    file.path + (file.executable ? style.dim(' (executable)') : ''),
  ]);
  terminal.err(
    [
      style.bold(`${name}@${version}`),
      formatStyledTable(rows, [0]),
      ...formatAuthoredComponents(parts),
      `${formatCount(skills.length, 'skill')}${names}, ${parts.length > 0 ? `${formatCount(parts.length, 'component')}, ` : ''}${formatCount(files.length, 'file')}, ${formatSize(size)} packed`,
      ...diagnostics.map(formatFinding),
      ...skippedScripts.map(
        (script) => `${style.yellow('warning')}: The "${script}" script was not run.`,
      ),
    ].join('\n'),
  );
}
