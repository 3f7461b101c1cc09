import { readTreeJson } from '../package-data.ts';
import { createDiskFile } from './directory.ts';
import { tryStat } from './disk.ts';

/** Reads a JSON file of another tool. Returns `{}` if the file is absent. */
export function readJsonFile(path: string): Record<string, unknown> {
  const stats = tryStat(path);
  return stats?.isFile() ? readTreeJson(new Map([[path, createDiskFile(path, stats)]]), path) : {};
}
