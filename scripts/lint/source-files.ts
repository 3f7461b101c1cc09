import { globSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type ESTree, parseSync } from 'rolldown/utils';

export interface SourceFile {
  /** Relative to the checkout, with forward slashes. */
  path: string;
  program: ESTree.Program;
  /** Returns `path:line` for a node of `program`. */
  getLocation(node: { start: number }): string;
}

export function parseSourceFiles(root: string, directories: readonly string[]): SourceFile[] {
  const patterns = directories.map((directory) => `${directory}/**/*.?([cm])[jt]s?(x)`);
  return globSync(patterns, { cwd: root, exclude: ['**/{node_modules,dist,fixtures}'] })
    .map((path) => path.replaceAll(sep, '/'))
    .sort()
    .map((path) => {
      const text = readFileSync(join(root, path), 'utf8');
      const { program, errors } = parseSync(path, text);
      if (errors[0]) throw new Error(`${path} cannot be parsed: ${errors[0].message}`);
      return {
        path,
        program,
        getLocation: ({ start }) => `${path}:${text.slice(0, start).split('\n').length}`,
      };
    });
}

export function reportViolation(location: string, message: string): void {
  console.error(`${location}: ${message}`);
  process.exitCode = 1;
}
