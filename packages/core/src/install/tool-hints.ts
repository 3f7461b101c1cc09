import { listDirectoryNames, readText, tryStat } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import { isGlobal, STORE_NAME } from '../model/layer.ts';
import type { LayerPlan } from '../model/plan.ts';

interface Tool {
  name: string;
  /** The tool's package name, which is also the prefix of its config files. */
  id: string;
  /** Matches the files that the tool would treat as project files. */
  filePattern: RegExp;
  formatConfigLine(directories: string[]): string;
}

const TEST_FILE_PATTERN = /\.(?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)__tests__\//;
const formatQuotedList = (items: string[]) => items.map((item) => `'${item}'`).join(', ');

/**
 * The tools that traverse hidden directories, do not read git's ignore files, and read only the
 * project's config.
 */
const TOOLS: readonly Tool[] = [
  {
    name: 'ESLint',
    id: 'eslint',
    filePattern: /\.[cm]?[jt]sx?$/,
    formatConfigLine: (directories) =>
      `{ ignores: [${formatQuotedList(directories.map((directory) => `${directory}/`))}] }`,
  },
  {
    name: 'Vitest',
    id: 'vitest',
    filePattern: TEST_FILE_PATTERN,
    formatConfigLine: (directories) =>
      `test: { exclude: [${formatQuotedList(['**/node_modules/**', ...directories.map((directory) => `${directory}/**`)])}] }`,
  },
  {
    name: 'Jest',
    id: 'jest',
    filePattern: TEST_FILE_PATTERN,
    formatConfigLine: (directories) =>
      `modulePathIgnorePatterns: [${formatQuotedList(directories.map((directory) => `<rootDir>/${directory}/`))}]`,
  },
];

/**
 * For each tool of the project that would treat newly installed files as project files, returns a
 * hint with the config line that excludes them.
 */
export function describeToolHints(
  { layer, state }: LayerPlan,
  addedNames: ReadonlySet<string>,
): string[] {
  const scripts = state.extensions
    .filter(({ name }) => addedNames.has(name))
    .flatMap((extension) =>
      [extension, ...extension.skills].flatMap(({ capabilities }) => capabilities?.scripts ?? []),
    );
  const affectedTools = isGlobal(layer)
    ? []
    : TOOLS.filter(({ filePattern }) => scripts.some((path) => filePattern.test(path)));
  const rootEntries = affectedTools.length > 0 ? listDirectoryNames(layer.root) : [];
  const readRootFile = (name: string) =>
    (tryStat(joinPath(layer.root, name))?.isFile() && readText(joinPath(layer.root, name))) || '';
  return affectedTools.flatMap(({ name, id, formatConfigLine }) => {
    const configs = rootEntries.filter(
      (fileName) =>
        fileName.startsWith(`${id}.`) || (id === 'vitest' && fileName.startsWith('vite.config.')),
    );
    const packageJson = readRootFile('package.json');
    const isUsed =
      configs.some((fileName) => fileName.startsWith(id)) ||
      new RegExp(`\\b${id}\\b`).test(packageJson);
    const isConfigured = [packageJson, ...configs.map(readRootFile)].some((text) =>
      text.includes(STORE_NAME),
    );
    if (!isUsed || isConfigured) return [];
    return `${name} would treat the installed skills' files as project files. Add to its config: ${formatConfigLine([STORE_NAME, ...Object.keys(state.directories)])}`;
  });
}
