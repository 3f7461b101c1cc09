import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isNulFreeString } from '../base/codec.ts';
import {
  readJsonRecord,
  removeRecursive,
  replaceFile,
  resolveRealPath,
  tryStat,
} from '../base/files/disk.ts';
import { canRename } from '../base/files/mounts.ts';
import { isInside } from '../base/files/paths.ts';
import { isEntryWriteAllowed } from '../load/write-boundary.ts';
import type { Layer } from '../model/layer.ts';

/** An additional stage, for a destination on another file system. The primary stage lists them. */
const SECONDARY_STAGE_NAME = '.skillyard-stage';
const SECONDARY_STAGE_LIST_FILE = 'elsewhere.json';

/** The temporary location of a change's files, from which each is renamed to its destination. */
export interface Stage {
  /** Returns the stage directory on the same file system as `destination`. */
  getDirectory(destination: string): string;
  /** Returns an unused path in the stage directory for `destination`. */
  createPath(destination: string): string;
}

function getStageDirectory({ store }: Layer): string {
  return join(store, 'stage');
}

export function openStage(layer: Layer): Stage {
  const primaryStage = getStageDirectory(layer);
  const createdStages = new Set<string>();
  const stagesByParent = new Map<string, string>();
  let pathCount = 0;

  function getDirectory(destination: string): string {
    const parentDirectory = dirname(destination);
    const directory = stagesByParent.get(parentDirectory) ?? selectStageDirectory(parentDirectory);
    stagesByParent.set(parentDirectory, directory);
    return directory;
  }

  function selectStageDirectory(parentDirectory: string): string {
    if (createdStages.size === 0) mkdirSync(primaryStage, { recursive: true });
    createdStages.add(primaryStage);
    let existingAncestor = parentDirectory;
    while (!tryStat(existingAncestor)) existingAncestor = dirname(existingAncestor);
    if (canRename(primaryStage, existingAncestor)) return primaryStage;
    // Some agents would list a stage inside their skills directory, so use its parent if possible.
    const isParentUsable =
      existingAncestor.endsWith('skills') && canRename(dirname(existingAncestor), existingAncestor);
    const directory = join(
      isParentUsable ? dirname(existingAncestor) : existingAncestor,
      SECONDARY_STAGE_NAME,
    );
    if (!createdStages.has(directory)) {
      createdStages.add(directory);
      replaceFile(
        join(primaryStage, SECONDARY_STAGE_LIST_FILE),
        JSON.stringify([...createdStages]),
        join(primaryStage, 'new'),
      );
      removeRecursive(directory);
      mkdirSync(directory);
      writeFileSync(join(directory, '.gitignore'), '/*\n');
    }
    return directory;
  }

  return {
    getDirectory,
    createPath: (destination) => join(getDirectory(destination), String(++pathCount)),
  };
}

/** Whether `path` is in the store of `layer` or in a secondary stage. */
export function isStaged(layer: Layer, path: string): boolean {
  const directory = resolveRealPath(dirname(path));
  const isManaged =
    isInside(resolveRealPath(layer.store), directory) ||
    basename(directory) === SECONDARY_STAGE_NAME;
  return isManaged && isEntryWriteAllowed(layer, path);
}

export function clearStage(layer: Layer): void {
  const secondaryStages = readJsonRecord<string[]>(
    join(getStageDirectory(layer), SECONDARY_STAGE_LIST_FILE),
  );
  for (const directory of Array.isArray(secondaryStages) ? secondaryStages : []) {
    if (
      isNulFreeString(directory) &&
      basename(directory) === SECONDARY_STAGE_NAME &&
      isEntryWriteAllowed(layer, directory)
    )
      removeRecursive(directory);
  }
  removeRecursive(getStageDirectory(layer));
}

/** A stage outside the layer, for a dry run. */
export function openTemporaryStage(): Stage & { close(): void } {
  let directory: string | undefined;
  let pathCount = 0;
  const getDirectory = () => (directory ??= mkdtempSync(join(tmpdir(), 'skillyard-')));
  return {
    getDirectory,
    createPath: () => join(getDirectory(), String(++pathCount)),
    close: () => void (directory && removeRecursive(directory)),
  };
}
