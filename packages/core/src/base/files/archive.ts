import { getErrorMessage, SkillyardError } from '../errors.ts';
import { enforceLimit, limits } from '../limits.ts';
import { MAX_PATH_LENGTH, resolveLinks } from './links.ts';
import { findPathViolation } from './paths.ts';
import type { BlobWriter, Spool } from './spool.ts';
import { createUnsafeEntryError, type FileTree } from './tree.ts';

export interface ArchiveOptions {
  spool: Spool;
  /** Whether all entries are in one top-level directory to strip, such as npm's `package/`. */
  hasTopLevelDirectory: boolean;
}

/** Collects the entries of an archive of any format. Enforces the limits and rejects unsafe entries. */
export function createEntryCollector({ spool, hasTopLevelDirectory }: ArchiveOptions) {
  const files: FileTree = new Map();
  const links = new Map<string, string>();
  let entryCount = 0;
  let byteCount = 0;

  function normalizeEntryPath(name: string): string {
    const normalizedName = name.replace(/^(?:\.\/)+|\/+$/g, '').replace(/\/(?:\.?\/)+/g, '/');
    const violation =
      normalizedName === '' || normalizedName === '.'
        ? undefined
        : findPathViolation(normalizedName);
    if (violation) throw createUnsafeEntryError(name, violation);
    return hasTopLevelDirectory ? normalizedName.split('/').slice(1).join('/') : normalizedName;
  }

  function checkEntry(name: string, size: number): string {
    if (name.length > MAX_PATH_LENGTH)
      throw createUnsafeEntryError(name.slice(0, 80), 'has too long a name');
    byteCount += size;
    enforceLimit(limits.unpackedFiles, ++entryCount, 'The archive');
    enforceLimit(limits.unpackedBytes, byteCount, 'The unpacked archive');
    return normalizeEntryPath(name);
  }

  return {
    addDirectory: (name: string): void => void checkEntry(name, 0),
    addFile(name: string, size: number, executable: boolean): BlobWriter {
      const path = checkEntry(name, size);
      const file = Object.assign(spool.createBlob(), { executable });
      if (path !== '') files.set(path, file);
      return file;
    },
    addSymlink(name: string, target: string): void {
      if (target.length > MAX_PATH_LENGTH) throw createUnsafeEntryError(name, 'is a dangling link');
      links.set(checkEntry(name, 0), target);
    },
    addHardLink(name: string, target: string): void {
      const file = findPathViolation(target) ? undefined : files.get(normalizeEntryPath(target));
      if (!file)
        throw createUnsafeEntryError(name, `is a link that points outside the archive (${target})`);
      files.set(checkEntry(name, file.size), file);
    },
    finish(): FileTree {
      const tree = resolveLinks(files, links);
      for (const [path, { violation }] of tree)
        if (violation) throw createUnsafeEntryError(path, violation);
      return tree;
    },
  };
}

export function createCorruptArchiveError(cause: unknown): SkillyardError {
  return new SkillyardError('bad-archive', `The archive is damaged: ${getErrorMessage(cause)}.`, {
    hint: 'Use a complete .tgz or .zip file, such as the output of `skillyard pack` or `npm pack`.',
  });
}
