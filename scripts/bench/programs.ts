import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { builtCliPath } from '../checkout.ts';

/** A program and its arguments. */
export type CommandLine = readonly string[];

/** Returns every executable called `name` on the PATH, in PATH order. */
export function findOnPath(name: string): string[] {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return directories.map((directory) => join(directory, name)).filter((path) => existsSync(path));
}

export const skillyardCommand: CommandLine = [process.execPath, builtCliPath];

export const npmCommand: CommandLine = [
  process.execPath,
  realpathSync(findOnPath('npm')[0] ?? 'npm'),
];
