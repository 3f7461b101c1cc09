import { basename, dirname, join, sep } from 'node:path';
import { indexBy } from '../../base/collections.ts';
import { readBlob } from '../../base/files/blob.ts';
import { isInside, joinPath, toPortablePath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { toIgnorePattern } from '../../model/ignore-file.ts';
import type { Layer } from '../../model/layer.ts';
import { getLockfilePath } from '../../model/lockfile.ts';
import { listPendingPaths } from '../../model/plan.ts';
import type { FileQueries } from '../../model/snapshot/files.ts';
import { getCopyPath } from '../../model/state.ts';
import { PRETTIER_FILE } from '../../model/tool-files.ts';
import { type DerivedFilesInput, planIgnoreBlock } from './ignore-block.ts';

const CONFIG_NAME = /^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.\w+)$/;

/** Maps each installed copy that a change writes to its files that configure Prettier. */
export type NewCopyConfigs = ReadonlyMap<string, readonly string[]>;

export function usesPrettier({ listNames, readBytes }: FileQueries, { root }: Layer): boolean {
  return (
    listNames(root).some((name) => name === '.prettierignore' || CONFIG_NAME.test(name)) ||
    /\bprettier\b/.test(`${readBytes(join(root, 'package.json'))}`)
  );
}

/**
 * Lists in the project's `.prettierignore` the directories with a generated file that the managed
 * `.prettierrc` does not cover. Directories change less often than their entries, so these lines
 * rarely cause merge conflicts.
 */
export function planPrettierIgnore(input: DerivedFilesInput, newCopyConfigs: NewCopyConfigs) {
  const { root } = input.plan.layer;
  const patterns = [...new Set(listUnprotectedDirectories(input, newCopyConfigs))]
    .sort()
    .map((path) => `${toIgnorePattern(toPortablePath(root, path))}/`);
  return planIgnoreBlock(input, {
    path: join(root, '.prettierignore'),
    title: 'formatting a generated file would make skillyard check fail',
    patterns,
    isNeeded: patterns.length > 0,
    mayCreate: true,
    purpose: 'keep Prettier away from generated files',
  });
}

function listUnprotectedDirectories(
  { workspace, plan }: DerivedFilesInput,
  newCopyConfigs: NewCopyConfigs,
): string[] {
  const { layer, state, placements, componentPaths, indexedFiles, operations } = plan;
  const operationsByPath = indexBy(operations, 'path');
  const pendingPaths = listPendingPaths(operations);
  const readText = (directory: string, file: string) =>
    `${workspace.readBytes(joinPath(directory, file)) ?? ''}`;

  /** `path` is an installed copy or an agent copy. */
  function hasOtherConfig(path: string): boolean | undefined {
    const operation = operationsByPath.get(path);
    const { directory = path, boundary = '' } = operation?.type === 'copy-skill' ? operation : {};
    // A new copy does not exist yet, and neither does the source of an agent copy made from it.
    for (const [copy, files] of newCopyConfigs)
      if ((directory + sep).startsWith(copy + sep))
        return files.some((file) => isInside(directory, joinPath(copy, file)));
    if (!boundary)
      return indexedFiles[path]?.some(([file]) => isOtherConfig(file, () => readText(path, file)));
    const skill = { directory, boundaryDirectory: workspace.getRealPath(boundary) };
    return listOtherConfigs(workspace.readSkillFiles(skill, pendingPaths)).length > 0;
  }

  function isVendoredPathUnprotected(path: string): boolean {
    const operation = operationsByPath.get(path);
    const source = operation?.type === 'move' ? operation.from : path;
    return (
      !workspace.getLinkStats(source)?.isDirectory() ||
      readText(source, PRETTIER_FILE.name) !== PRETTIER_FILE.text ||
      listOtherConfigs(workspace.readVendoredFiles(source)).length > 0
    );
  }

  const lockfileWrite = operationsByPath.get(getLockfilePath(layer.root));
  const lockfileText =
    lockfileWrite?.type === 'write' ? `${lockfileWrite.content ?? ''}` : undefined;
  return [
    ...(state.extensions.some(({ copy }) => hasOtherConfig(getCopyPath(layer, copy)))
      ? [layer.store]
      : []),
    ...placements.directories.flatMap(({ directory, copies }) =>
      copies.some((name) => hasOtherConfig(joinPath(directory, name))) ? directory : [],
    ),
    ...componentPaths.flatMap(({ path, type }) =>
      type === 'file' && !path.endsWith('.toml') ? dirname(path) : [],
    ),
    ...workspace
      .listVendoredPaths(layer, lockfileText)
      .filter(isVendoredPathUnprotected)
      .map(dirname),
  ];
}

/** Lists the `files` that override the managed config: Prettier reads only the nearest one. */
export function listOtherConfigs(files: FileTree): string[] {
  return [...files].flatMap(([path, file]) =>
    isOtherConfig(path, () => readBlob(file).toString()) ? path : [],
  );
}

function isOtherConfig(path: string, readText: () => string): boolean {
  if (basename(path) === 'package.json')
    return /"prettier"\s*:\s*(?:\{|"[^"\d^~])/.test(readText());
  return CONFIG_NAME.test(basename(path)) && readText() !== PRETTIER_FILE.text;
}
