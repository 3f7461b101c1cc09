import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { FILE_ROWS } from '../agents/components/rows.ts';
import type { Context } from '../base/context.ts';
import { resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { getParentPath, joinPath, toPortablePath } from '../base/files/paths.ts';
import { getIgnoredPath, parseIgnoreFile, toIgnorePattern } from '../model/ignore-file.ts';
import type { Layer } from '../model/layer.ts';
import { isGlobal, isWriteAllowed } from '../model/layer.ts';
import type { LayerContents } from '../model/snapshot/layer.ts';
import { isPlacedComponent } from './components/files.ts';
import { resolveRowPaths } from './components/row-paths.ts';

/**
 * Lists the directories whose `.gitignore` can cover the generated entries of `directory`, in order
 * of preference. The project root is excluded, because its `.gitignore` is unmanaged.
 */
export function listIgnoreDirectories(layer: Layer, directory: string): string[] {
  const isRepositoryRoot = tryLstat(joinPath(directory, '.git')) !== undefined;
  return [...(isRepositoryRoot ? [] : [dirname(directory)]), directory].filter(
    (location) => location !== layer.root && isWriteAllowed(layer, location),
  );
}

/** Lists the writable component directories of a project's declared agents, including former ones. */
export function listDeclaredDirectories({
  layer,
  scan,
}: Pick<LayerContents, 'layer' | 'scan'>): string[] {
  return (scan.declaredRows ?? [])
    .flatMap(({ kind, project }) =>
      isGlobal(layer) || kind === 'mcp' ? [] : resolveRealPath(joinPath(layer.root, project)),
    )
    .filter((directory) => isWriteAllowed(layer, directory));
}

/** Lists the existing directories of a project that may contain a generated ignore file. */
export function listIgnoreLocations(
  context: Context,
  layer: Layer,
  skillsDirectories: readonly string[],
): string[] {
  const componentDirectories = FILE_ROWS.filter(({ project }) =>
    tryLstat(joinPath(layer.root, getParentPath(project))),
  ).flatMap((row) => resolveRowPaths(row, layer, context));
  const locations = [...new Set([...skillsDirectories, ...componentDirectories])].flatMap(
    (directory) => listIgnoreDirectories(layer, directory),
  );
  return [...new Set(locations)].filter((location) => tryLstat(location)?.isDirectory());
}

/**
 * Finds the unmanaged paths that a generated ignore file still hides from git: those that replaced
 * a generated path since the last change, and the ignore file itself once it is edited.
 */
export function findHiddenUserPaths(
  context: Context,
  { layer, scan }: Pick<LayerContents, 'layer' | 'scan'>,
): string[] {
  const isGenerated = (path: string) => {
    const entry = scan.entries.get(dirname(path))?.get(basename(path));
    return entry?.type === 'link' || entry?.type === 'copy' || isPlacedComponent(path);
  };
  return listIgnoreLocations(context, layer, [
    ...scan.entries.keys(),
    ...listDeclaredDirectories({ layer, scan }),
  ]).flatMap((location) => {
    const file = joinPath(location, '.gitignore');
    if (!tryLstat(file)?.isFile()) return [];
    const bytes = readFileSync(file);
    const { patterns, userContent, isLegacy } = parseIgnoreFile(bytes);
    if (userContent.length > 0) return userContent.equals(bytes) ? [] : file;
    if (isLegacy) return [];
    const ignoredPaths = patterns.flatMap((pattern) => getIgnoredPath(location, pattern) ?? []);
    const userPaths = ignoredPaths.filter(
      (path) => !basename(path).startsWith('.') && !isGenerated(path) && tryLstat(path),
    );
    const negations = new Set(patterns);
    return userPaths.filter(
      (path) =>
        !tryLstat(path)?.isDirectory() ||
        !negations.has(`!${toIgnorePattern(toPortablePath(location, path))}/`),
    );
  });
}
