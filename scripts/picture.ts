import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtCliPath, checkoutRoot } from './checkout.ts';
import { createDemoProject, writeProjectSkill } from './demo.ts';

const COLUMNS = 96;
const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [7.8, 19, 14];
const COLORS: Record<string, string> = {
  31: '#ff7b72',
  32: '#7ee787',
  33: '#e3b341',
  35: '#d2a8ff',
  36: '#79c0ff',
};
const STYLE_CODE = new RegExp(`${'\x1b'}\\[(\\d+)m`);

/**
 * Renders one terminal line as SVG. Each text run is positioned at its column, independent of the
 * font.
 */
function renderSvgLine(line: string, row: number): string {
  let [column, color, weight] = [0, '', ''];
  const runs = line.split(STYLE_CODE).map((segment, segmentIndex) => {
    if (segmentIndex % 2 === 1) {
      if (segment === '1') weight = ' font-weight="bold"';
      else if (segment === '2') weight = ' opacity=".65"';
      else if (segment === '22') weight = '';
      else color = COLORS[segment] ? ` fill="${COLORS[segment]}"` : '';
      return '';
    }
    const start = column;
    column += segment.length;
    return [...segment.matchAll(/\S+(?: \S+)*/g)]
      .map(({ 0: words, index }) => {
        const x = (MARGIN + (start + index) * CELL_WIDTH).toFixed(1);
        const text = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
        return `<tspan x="${x}"${color}${weight}>${text}</tspan>`;
      })
      .join('');
  });
  return `<text y="${MARGIN + (row + 0.75) * LINE_HEIGHT}">${runs.join('')}</text>`;
}

/**
 * Renders docs/terminal.svg from a real run on a pseudo-terminal, allocated by util-linux's
 * `script`.
 */
export function renderTerminalSvg(): void {
  const { project, env } = createDemoProject();
  function runInTerminal(args: string): string[] {
    const command = `stty cols ${COLUMNS}; "${process.execPath}" "${builtCliPath}" ${args}`;
    const output = execFileSync(
      'script',
      ['--quiet', '--return', '--command', command, '/dev/null'],
      {
        cwd: project,
        env: { ...env, TERM: 'xterm', NO_COLOR: '' },
        encoding: 'utf8',
      },
    );
    // Drops progress text that the terminal erased.
    const lines = output
      .trimEnd()
      .split('\r\n')
      .map((line) => line.split('\r\x1b[K').at(-1) ?? '');
    return [`\x1b[32m$\x1b[39m skillyard ${args}`, ...lines];
  }
  const addOutput = runInTerminal('add ./vendor/*.tgz');
  writeProjectSkill(project);
  runInTerminal('install');
  const lines = [...addOutput, '', ...runInTerminal('list')];
  const width = Math.ceil(COLUMNS * CELL_WIDTH + 2 * MARGIN);
  const height = lines.length * LINE_HEIGHT + 2 * MARGIN;
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13" fill="#e6edf3">`,
    '<title>skillyard add and skillyard list in a terminal</title>',
    `<rect width="${width}" height="${height}" rx="8" fill="#0d1117"/>`,
    ...lines.map(renderSvgLine),
    '</svg>\n',
  ];
  writeFileSync(join(checkoutRoot, 'docs/terminal.svg'), svg.join('\n'));
}
