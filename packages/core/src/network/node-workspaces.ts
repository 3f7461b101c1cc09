import { globSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parse } from 'yaml';
import { getField } from '../base/collections.ts';
import { getErrorMessage } from '../base/errors.ts';
import { readText } from '../base/files/disk.ts';
import { readJsonFile } from '../base/files/json-file.ts';
import { getParentPath } from '../base/files/paths.ts';
import { createBadPackageError } from '../base/package-data.ts';

/** The directories of the npm, Yarn or pnpm workspaces of `root`, sorted. */
export function listWorkspaces(root: string): string[] {
  const { workspaces } = readJsonFile(join(root, 'package.json'));
  const patterns = [workspaces, getField(workspaces, 'packages'), readPnpmPatterns(root)]
    .flat()
    .filter((pattern) => typeof pattern === 'string')
    .map((pattern) => `${pattern.replace(/\/+$/, '')}/package.json`);
  const { included = [], negated = [] } = Object.groupBy(patterns, (pattern) =>
    pattern.startsWith('!') ? 'negated' : 'included',
  );
  const exclude = ['**/node_modules', ...negated.map((pattern) => pattern.slice(1))];
  return globSync(included, { cwd: root, exclude })
    .map((path) => getParentPath(path.replaceAll(sep, '/')))
    .sort();
}

function readPnpmPatterns(root: string): unknown {
  const path = join(root, 'pnpm-workspace.yaml');
  const text = readText(path) ?? '';
  try {
    return getField(parse(text, { logLevel: 'error' }), 'packages');
  } catch (error) {
    throw createBadPackageError(`${path} is not valid: ${getErrorMessage(error)}`);
  }
}
